package steps

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"

	"pivi/harness"
	"pivi/harness/neovim"
	"pivi/internal/term/keys"
)

//go:embed lua/buffer_text.lua
var bufferTextLua string

func init() {
	register(aboutEditor, []definition{
		{
			`the editor is {int} column(s) by {int} row(s)`, `the editor is 80 columns by 24 rows`,
			"Sets the size of the editor, or of Pi's terminal.",
			func(s *Scenario, columns, rows int) error {
				s.size = harness.Size{Columns: columns, Rows: rows}
				return s.display.Send(s.ctx, s.size)
			},
		},
		{
			`I run {code}`, `I run ":edit a.txt"`,
			"Enters an Ex command as input, from any mode. In Visual mode it gets the selection's range.",
			vetted{vetCommand, func(s *Scenario, command string) error { return s.editor.Send(s.ctx, harness.Command(command)) }},
		},
		{
			`I press {string}`, `I press "<C-w>j"`,
			"Sends keys in Neovim's notation.",
			vetted{vetKeys, press},
		},
		{
			`I type {string}`, `I type "a < b"`,
			"Sends text letter for letter.",
			func(s *Scenario, text string) error { return s.display.Send(s.ctx, harness.Text(text)) },
		},
		{
			`I paste:`, `I paste:`,
			"Pastes the text at the cursor. In a terminal that is a bracketed paste.",
			func(s *Scenario, text string) error { return s.display.Send(s.ctx, harness.Paste(text)) },
		},
		{
			`the editor reports the error {words}`, `the editor reports the error "E492"`,
			"Neovim has shown an error with the text. The handler guard then lets that error pass.",
			reportsError,
		},
		{
			`the buffer {string} contains {sought}`, `the buffer "a.txt" contains "apples"`,
			"The loaded buffer with that path or name holds the text, saved or not.",
			bufferContains,
		},
	})
}

func press(s *Scenario, notation string) error {
	if err := s.refuseEmptyEditor(); err != nil {
		return err
	}
	return s.display.Send(s.ctx, harness.Keys(notation))
}

func vetKeys(r *rehearsal, texts ...string) (err error) {
	if r.facts[inTerminal] {
		_, err = keys.Strokes(texts[0])
	}
	return err
}

func vetCommand(r *rehearsal, _ ...string) error {
	if r.facts[inTerminal] {
		return errors.New(`this step is for Neovim's commands; in Pi's terminal, write: Pi is prompted with "/command"`)
	}
	return nil
}

// reportsError starts no editor in a scenario that prompts Pi itself, since an extension's error counts there.
func reportsError(s *Scenario, text string) error {
	if !s.ownPi.Started() && s.terminal == nil {
		if _, err := s.editor.Editor(s.ctx); err != nil {
			return err
		}
	}
	return s.world.Errors().Expect(s.ctx, text)
}

// inEditor starts the editor if need be, and waits until check passes.
func (s *Scenario) inEditor(check func(context.Context, *neovim.Editor) error) error {
	return s.withEditor(func(editor *neovim.Editor) error {
		return s.eventually(func(ctx context.Context) error {
			if err := s.editor.Ready(ctx); err != nil {
				return err
			}
			return check(ctx, editor)
		})
	})
}

func bufferContains(s *Scenario, name, text string) error {
	path, _ := s.world.Sandbox().Path(name) // A buffer's name need not be a path in the sandbox.
	return s.inEditor(func(ctx context.Context, editor *neovim.Editor) error {
		var found struct {
			Text  *string  `msgpack:"text"`
			Names []string `msgpack:"names"`
		}
		if err := editor.Lua(ctx, bufferTextLua, &found, name, cmp.Or(path, name)); err != nil {
			return err
		}
		if found.Text == nil {
			return mismatch(fmt.Sprintf("a buffer %q", name), fmt.Sprintf("the buffers %q", found.Names))
		}
		return expectContains(fmt.Sprintf("the buffer %q", name), *found.Text, text)
	})
}
