package neovim

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	termkeys "pivi/internal/term/keys"
)

var literal = strings.NewReplacer("<", "<lt>", "\r\n", "<CR>", "\n", "<CR>")

// Press sends keys in Neovim's notation as real input, and returns once they are consumed.
// A hit-enter prompt is dismissed first, unless the keys are a lone answer to it.
func (e *Editor) Press(ctx context.Context, keys string) error {
	ctx, cancel := context.WithTimeout(ctx, e.timeout)
	defer cancel()
	// Keys overtake scheduled callbacks, and asking for the mode lets those run first.
	if e.atPrompt(ctx) && !answersPrompt(keys) {
		e.clearPrompts(ctx)
	}
	e.beforeInput(keys)
	for keys != "" {
		piece := firstPiece(keys)
		if err := e.send(ctx, piece); err != nil {
			return err
		}
		keys = keys[len(piece):]
		// The keys may be what ended the editor.
		if _, err := e.mode(ctx); err != nil && (keys != "" || !e.ended()) {
			return err
		}
	}
	return nil
}

// beforeInput marks an action of the user's. keys is empty for one that has none.
func (e *Editor) beforeInput(keys string) {
	e.world.Timeline().MarkInput()
	if !e.ended() {
		e.noteKeys(keys)
	}
}

var ctrlC = regexp.MustCompile(`(?i)<C-c>`)

// send hands over one piece. What a Ctrl-C does must not depend on whether it meets a redraw.
func (e *Editor) send(ctx context.Context, piece string) error {
	if ctrlC.MatchString(piece) && e.ui.terminal.Load() == nil {
		now, err := e.mode(ctx)
		fed := false
		if err == nil && !now.Blocking {
			err = e.helper(ctx, &fed, "ctrl_c", "feed")
		}
		if err != nil || fed {
			return err
		}
	}
	return e.explain(e.input(ctx, piece))
}

// input hands keys to Neovim as its UI does.
func (e *Editor) input(ctx context.Context, keys string) error {
	tty := e.ui.terminal.Load()
	if tty == nil {
		return e.client.Call(ctx, "nvim_input", nil, keys)
	}
	if e.ended() {
		return e.endedError()
	}
	raw, err := termkeys.FromNeovim(keys)
	if err != nil {
		return err
	}
	return tty.Send(ctx, raw)
}

// Paste hands the editor text as from the clipboard. In a terminal that is a bracketed paste.
func (e *Editor) Paste(ctx context.Context, text string) (err error) {
	ctx, cancel := context.WithTimeout(ctx, e.timeout)
	defer cancel()
	e.clearPrompts(ctx)
	e.beforeInput("")
	if tty := e.ui.terminal.Load(); tty != nil {
		err = e.explain(tty.Send(ctx, tty.Pasted(text)))
	} else {
		err = e.call(ctx, 0, "nvim_paste", nil, text, true, -1)
	}
	if err != nil {
		return err
	}
	// Later keys would overtake a paste that still waits in the editor's queue.
	return e.Lua(ctx, "", nil)
}

// Perform runs a Lua chunk as an action of the user's: like keys, it leaves earlier prompts behind.
func (e *Editor) Perform(ctx context.Context, chunk string) error {
	bounded, cancel := context.WithTimeout(ctx, e.timeout)
	defer cancel()
	e.clearPrompts(bounded)
	e.beforeInput("")
	return e.Lua(ctx, chunk, nil)
}

// firstPiece cuts keys between two of them. Neovim takes no more input, ever, once one call has
// filled its input buffer. Ctrl-C is a piece of its own, since an interrupt drops the keys before it.
func firstPiece(keys string) string {
	const size = 1024
	const longestName = 32
	if at := ctrlC.FindStringIndex(keys[:min(len(keys), size)]); at != nil {
		return keys[:cmp.Or(at[0], at[1])]
	}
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
// A terminal has no key for that, so there it is typed on the command line.
func (e *Editor) Run(ctx context.Context, command string) error {
	command = strings.TrimLeft(command, ": \t")
	if command == "" || strings.ContainsAny(command, "\r\n") {
		return errors.New("a command is one line of text")
	}
	bounded, cancel := context.WithTimeout(ctx, e.timeout)
	defer cancel()
	e.clearPrompts(bounded)
	now, err := e.mode(bounded)
	if err != nil {
		return err
	}
	if slices.Contains([]string{"v", "V", "\x16"}, now.Mode) && unicode.IsLetter(rune(command[0])) {
		command = "'<,'>" + command
	}
	opening := "<Cmd>"
	if e.world.Config().Terminal {
		opening = ":"
	}
	return e.Press(ctx, `<C-\><C-N>`+opening+literal.Replace(command)+"<CR>")
}

var leaderKey = regexp.MustCompile(`(?i)<(local)?leader>`)

// withoutLeaders spells out the leader keys, which Neovim knows in a mapping but not as input.
func (e *Editor) withoutLeaders(ctx context.Context, keys string) (string, error) {
	for _, name := range leaderKey.FindAllString(keys, -1) {
		var spelled string
		if err := e.Lua(ctx, "return vim.fn.keytrans(vim.keycode(...))", &spelled, name); err != nil {
			return "", err
		}
		keys = strings.Replace(keys, name, spelled, 1)
	}
	return keys, nil
}
