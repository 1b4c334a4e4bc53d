package replay

import (
	"context"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Builtin is the [Factory] of a small chat. Up and down move in its menu, text goes to its draft line,
// and the model's answers join its transcript. Enter submits the draft, or the menu's choice if there is no draft.
func Builtin(_ context.Context, host Host) (Component, error) { return &chat{host: host}, nil }

var chatMenu = []string{"Ask a question", "Explain an error", "Review a change"}

type chat struct {
	host     Host
	choice   int
	draft    string
	messages []*chatMessage
}

type chatMessage struct {
	speaker, text string
	// lines is the text as last wrapped, at width.
	lines []string
	width int
}

func styled(sgr, text string) string { return "\x1b[" + sgr + "m" + text + "\x1b[0m" }

func (c *chat) HandleInput(data string) error {
	switch data {
	case "\x1b[A", "\x1bOA":
		c.choice = (c.choice + len(chatMenu) - 1) % len(chatMenu)
	case "\x1b[B", "\x1bOB":
		c.choice = (c.choice + 1) % len(chatMenu)
	case "\r", "\n":
		if strings.TrimSpace(c.draft) == "" {
			c.draft = chatMenu[c.choice]
		}
		c.messages = append(c.messages, &chatMessage{speaker: styled("1;36", "You"), text: c.draft})
		c.draft = ""
	case "\x7f", "\b":
		_, size := utf8.DecodeLastRuneInString(c.draft)
		c.draft = c.draft[:len(c.draft)-size]
	case "\x1b", "\x03":
		c.draft = ""
	default:
		typed := ansi.Strip(strings.Join(TextFrame(data).Lines, " "))
		if typed == "" {
			return nil
		}
		c.draft += typed
	}
	c.host.RequestRender()
	return nil
}

func (c *chat) HandleModelResult(response ModelCall) error {
	c.messages = append(c.messages, &chatMessage{speaker: styled("1;32", "Pi"), text: TextFrame(response.Text).Text()})
	c.host.RequestRender()
	return nil
}

func (c *chat) Render(width int) ([]string, error) {
	clipped := func(line string) string { return ansi.Truncate(line, width, "") }
	rule := styled("90", strings.Repeat("─", width))
	lines := []string{clipped(styled("1", "Replay chat")), rule}
	for _, message := range c.messages {
		if message.width != width {
			message.width = width
			message.lines = append([]string{clipped(message.speaker)}, wrap(message.text, width)...)
		}
		lines = append(append(lines, message.lines...), "")
	}
	for i, item := range chatMenu {
		if i == c.choice {
			lines = append(lines, clipped(styled("1;35", "→ "+item)))
		} else {
			lines = append(lines, clipped("  "+item))
		}
	}
	return append(append(lines, rule), wrap("> "+c.draft, width)...), nil
}

// wrap clips too, for a character that is wider than the whole line.
func wrap(text string, width int) []string {
	lines := strings.Split(ansi.Wrap(text, width, ""), "\n")
	for i, line := range lines {
		lines[i] = ansi.Truncate(line, width, "")
	}
	return lines
}
