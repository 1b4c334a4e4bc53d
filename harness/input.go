package harness

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var literal = strings.NewReplacer("<", "<lt>", "\r\n", "<CR>", "\n", "<CR>")

// Press sends keys in Neovim's notation as real input, and returns once they are consumed.
// A hit-enter prompt is dismissed first, unless the keys are a lone answer to it.
func (e *Editor) Press(ctx context.Context, keys string) error {
	ctx, cancel := context.WithTimeout(ctx, e.world.config.Timeout)
	defer cancel()
	// Keys overtake scheduled callbacks, and asking for the mode lets those run first.
	if e.atPrompt(ctx) && !slices.Contains([]string{"<cr>", "<enter>", "<esc>", "<space>"}, strings.ToLower(keys)) {
		e.clearPrompts(ctx)
	}
	e.world.lastInput = len(e.world.Timeline())
	for keys != "" {
		piece := firstPiece(keys)
		if err := e.input(ctx, piece); err != nil {
			return e.explain(err)
		}
		keys = keys[len(piece):]
		// The keys may be what ended the editor.
		if _, err := e.mode(ctx); err != nil && (keys != "" || !e.Ended()) {
			return err
		}
	}
	return nil
}

// input is the one way in for keys. An editor behind Neovim's own terminal UI would differ in
// this, in how it is started, and in where its frames come from.
func (e *Editor) input(ctx context.Context, keys string) error {
	return e.client.Call(ctx, "nvim_input", nil, keys)
}

// firstPiece cuts keys between two of them. Neovim takes no more input, ever, once one call has
// filled its input buffer.
func firstPiece(keys string) string {
	const size, longestName = 1024, 32
	if len(keys) <= size {
		return keys
	}
	end := size
	for end > size-utf8.UTFMax && !utf8.RuneStart(keys[end]) {
		end--
	}
	if name := strings.LastIndexByte(keys[:end], '<'); name >= size-longestName {
		end = name
	}
	return keys[:end]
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
