package harness

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode"
)

var literal = strings.NewReplacer("<", "<lt>", "\r\n", "<CR>", "\n", "<CR>")

// Press sends keys in Neovim's notation as real input, and returns once they are consumed.
// A hit-enter prompt is dismissed first, unless the keys are a lone answer to it.
func (e *Editor) Press(ctx context.Context, keys string) error {
	ctx, cancel := context.WithTimeout(ctx, e.world.config.Timeout)
	defer cancel()
	if !slices.Contains([]string{"<cr>", "<enter>", "<esc>", "<space>"}, strings.ToLower(keys)) {
		e.clearPrompts(ctx)
	}
	// Neovim takes only as much as its input buffer holds.
	for keys != "" {
		taken, err := e.input(ctx, keys)
		if err != nil {
			return e.explain(err)
		}
		keys = keys[taken:]
		// The keys may be what ended the editor.
		if _, err := e.mode(ctx); err != nil && (keys != "" || !e.Ended()) {
			return err
		}
	}
	return nil
}

// Type sends text as real input, letter for letter. A line feed is the Enter key.
func (e *Editor) Type(ctx context.Context, text string) error {
	return e.Press(ctx, literal.Replace(text))
}

// Run leaves the current mode and enters an Ex command, with or without its colon, as input. In
// Visual mode the command gets the selection's range unless it has one of its own.
//
// The command is not echoed, so its own text never counts as something that the screen shows.
func (e *Editor) Run(ctx context.Context, command string) error {
	command = strings.TrimLeft(command, ": \t")
	if command == "" || strings.ContainsAny(command, "\r\n") {
		return errors.New("a command is one line of text")
	}
	bounded, cancel := context.WithTimeout(ctx, e.world.config.Timeout)
	defer cancel()
	e.clearPrompts(bounded)
	now, err := e.mode(bounded)
	if err != nil {
		return err
	}
	if slices.Contains([]string{"v", "V", "\x16"}, now.Mode) && unicode.IsLetter(rune(command[0])) {
		command = "'<,'>" + command
	}
	return e.Press(ctx, `<C-\><C-N><Cmd>`+literal.Replace(command)+"<CR>")
}

func (e *Editor) clearPrompts(ctx context.Context) {
	for e.atPrompt(ctx) {
		e.dismiss(ctx)
	}
}
