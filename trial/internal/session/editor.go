package session

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"
)

const (
	clearRow = "\r" + ansi.EraseLineRight
	// Wrapping is off while the row is the editor's, since a draw may reach a terminal that has narrowed meanwhile.
	// page/reflow.js knows the row by that.
	takeRow  = ansi.ResetModeAutoWrap
	leaveRow = clearRow + ansi.SetModeAutoWrap + ansi.ShowCursor
)

// editor takes prompts from a terminal. It draws on one row and scrolls sideways: an editor that wraps must move the
// cursor up, and after a resize that lands in the history.
type editor struct {
	display *display
	limit   int
	in, out int
	cooked  *term.State
	pressed chan key
	ended   chan struct{}
	resized chan os.Signal

	draft  []rune
	cursor int
}

func openEditor(ctx context.Context, config Config, display *display, in, out int) (input, error) {
	cooked, err := term.MakeRaw(in)
	if err != nil {
		return nil, err
	}
	e := &editor{
		display: display, limit: config.Limits.PromptCharacters, in: in, out: out, cooked: cooked,
		pressed: make(chan key), ended: make(chan struct{}), resized: make(chan os.Signal, 1),
	}
	signal.Notify(e.resized, syscall.SIGWINCH)
	display.raw = true
	display.send(ansi.SetModeBracketedPaste)
	display.line(dim, "Enter sends. Ctrl-C cancels or quits.")
	go e.read(ctx, bufio.NewReader(config.In))
	return e, nil
}

func (e *editor) read(ctx context.Context, in *bufio.Reader) {
	defer close(e.ended)
	for {
		pressed, err := readKey(in)
		if err != nil {
			return
		}
		select {
		case e.pressed <- pressed:
		case <-ctx.Done():
			return
		}
	}
}

func (e *editor) prompt(ctx context.Context, suggestion string) (string, error) {
	e.draft = []rune(suggestion)
	e.cursor = len(e.draft)
	defer e.display.send(leaveRow)
	for {
		e.draw()
		select {
		case <-ctx.Done():
			return "", context.Cause(ctx)
		case <-e.ended:
			return "", io.EOF
		case <-e.resized:
		case pressed := <-e.pressed:
			switch {
			case pressed.control == ctrlC:
				return "", ErrInterrupted
			case pressed.control == "\x04" && len(e.draft) == 0:
				return "", io.EOF
			case pressed.control != "\r" && pressed.control != "\n":
				e.edit(pressed)
			case len(e.draft) > e.limit:
				e.display.send(leaveRow)
				e.display.line(red, "Not sent: "+tooLong(e.limit).Error())
				e.display.mark("refused;long")
			case strings.TrimSpace(string(e.draft)) == "":
				e.display.mark("refused;empty")
			default:
				return strings.TrimSpace(string(e.draft)), nil
			}
		}
	}
}

func (e *editor) edit(pressed key) {
	remove := func(from, to int) {
		e.cursor = max(from, 0)
		e.draft = slices.Delete(e.draft, e.cursor, min(to, len(e.draft)))
	}
	switch pressed.control {
	case "":
		if len(e.draft) < maxInput {
			text := []rune(pressed.text)
			e.draft = slices.Insert(e.draft, e.cursor, text...)
			e.cursor += len(text)
		}
	case "\x7f", "\b":
		remove(e.cursor-1, e.cursor)
	case "\x1b[3~", "\x04":
		remove(e.cursor, e.cursor+1)
	case "\x15": // Ctrl-U
		remove(0, len(e.draft))
	case "\x17": // Ctrl-W
		before := strings.TrimRight(string(e.draft[:e.cursor]), " ")
		remove(len([]rune(before[:strings.LastIndexByte(before, ' ')+1])), e.cursor)
	case "\x1b[D", "\x1bOD":
		e.cursor = max(e.cursor-1, 0)
	case "\x1b[C", "\x1bOC":
		e.cursor = min(e.cursor+1, len(e.draft))
	case "\x01", "\x1b[H", "\x1bOH", "\x1b[1~":
		e.cursor = 0
	case "\x05", "\x1b[F", "\x1bOF", "\x1b[4~":
		e.cursor = len(e.draft)
	}
}

func (e *editor) draw() {
	columns, _, err := term.GetSize(e.out)
	if err != nil || columns == 0 {
		columns = 80
	}
	room := max(columns-len("> ")-1, 2)
	// No more than this can show, even if each character has combining marks.
	near := 4 * room
	before := string(e.draft[max(e.cursor-near, 0):e.cursor])
	if over := ansi.StringWidth(before) - room; over > 0 {
		before = ansi.TruncateLeft(before, over+2, "…")
	}
	after := ansi.Truncate(string(e.draft[e.cursor:min(e.cursor+near, len(e.draft))]), room-ansi.StringWidth(before), "…")
	e.display.send(takeRow + clearRow + "> " + before + e.fromCursor(after))
}

// fromCursor draws the cursor and the text behind it. A terminal other than the page's may wrap the row when it narrows.
// There the cursor is painted, and the real one waits at the row's start, so that the next draw covers every piece.
func (e *editor) fromCursor(text string) string {
	if e.display.marks {
		return text + strings.Repeat("\b", ansi.StringWidth(text))
	}
	under, _ := ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
	return ansi.HideCursor + inverse + cmp.Or(under, " ") + reset + text[len(under):] + ansi.EraseScreenBelow + "\r"
}

func (e *editor) keys() <-chan key { return e.pressed }

func (*editor) hasMore() bool { return false }

func (e *editor) close() {
	signal.Stop(e.resized)
	e.display.send(ansi.ResetModeBracketedPaste)
	e.display.raw = false
	_ = term.Restore(e.in, e.cooked) // It fails only if the terminal has gone.
}
