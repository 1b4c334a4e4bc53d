package steps

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"regexp"
	"strings"

	"pivi/harness"
)

//go:embed lua/buffer_text.lua
var bufferTextLua string

func init() {
	register([]definition{
		{
			`the editor is {int} column(s) by {int} row(s)`, `the editor is 80 columns by 24 rows`,
			"Sets the editor's size.",
			func(s *Scenario, columns, rows int) error { return s.world.Resize(s.ctx, columns, rows) },
		},
		{
			`I run {code}`, `I run ":edit a.txt"`,
			"Enters an Ex command as input, from any mode. In Visual mode it gets the selection's range.",
			input((*harness.Editor).Run),
		},
		{
			`I press {string}`, `I press "<C-w>j"`,
			"Sends keys in Neovim's notation.",
			input(press),
		},
		{
			`I type {string}`, `I type "a < b"`,
			"Sends text letter for letter.",
			input((*harness.Editor).Type),
		},
		{
			`I paste:`, `I paste:`,
			"Pastes the text at the cursor. In a @drive scenario that is a bracketed paste.",
			input((*harness.Editor).Paste),
		},
		{
			`the editor reports the error {words}`, `the editor reports the error "E492"`,
			"Neovim has shown an error with the text. The handler guard then lets that error pass.",
			func(s *Scenario, text string) error { return s.world.ExpectError(s.ctx, text) },
		},
		{
			`the buffer {string} contains {sought}`, `the buffer "a.txt" contains "apples"`,
			"The loaded buffer with that path or name holds the text, saved or not.",
			bufferContains,
		},
	})
}

func input(send func(*harness.Editor, context.Context, string) error) func(*Scenario, string) error {
	return func(s *Scenario, text string) error {
		if err := s.world.CatchUp(s.ctx); err != nil {
			return err
		}
		return s.withEditor(func(editor *harness.Editor) error { return send(editor, s.ctx, text) })
	}
}

var leaderKey = regexp.MustCompile(`(?i)<(local)?leader>`)

// press spells out the leader keys, which Neovim knows in a mapping but not as input.
func press(editor *harness.Editor, ctx context.Context, keys string) error { //nolint:revive // The shape of Editor's methods.
	for _, name := range leaderKey.FindAllString(keys, -1) {
		var spelled string
		if err := editor.Lua(ctx, "return vim.fn.keytrans(vim.keycode(...))", &spelled, name); err != nil {
			return err
		}
		keys = strings.Replace(keys, name, spelled, 1)
	}
	return editor.Press(ctx, keys)
}

// inEditor starts the editor if need be, and waits until check passes.
func (s *Scenario) inEditor(check func(context.Context, *harness.Editor) error) error {
	return s.withEditor(func(editor *harness.Editor) error {
		return s.eventually(func(ctx context.Context) error {
			if err := editor.Running(); err != nil {
				return err
			}
			return check(ctx, editor)
		})
	})
}

func bufferContains(s *Scenario, name, text string) error {
	path, _ := s.world.Path(name) // A buffer's name need not be a path in the sandbox.
	return s.inEditor(func(ctx context.Context, editor *harness.Editor) error {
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
