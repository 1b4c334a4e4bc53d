package steps

import "pivi/harness/neovim"

func init() {
	register(aboutEditor, []definition{
		{
			`the editor is killed`, `the editor is killed`,
			"Sends SIGKILL to Neovim. The leak guard then reports whatever outlives it.",
			func(s *Scenario) error {
				return s.withEditor(func(editor *neovim.Editor) error { return editor.Kill(s.ctx) })
			},
		},
		{
			`the editor exits with code {int}`, `the editor exits with code 3`,
			"Neovim has exited with this code. The exit guard then lets that pass.",
			func(s *Scenario, code int) error {
				return s.withEditor(func(editor *neovim.Editor) error { return editor.ExpectExit(s.ctx, code) })
			},
		},
		{
			`the editor is restarted`, `the editor is restarted`,
			"Quits Neovim with :qall!, waits for its Pis to end, and starts another in the same sandbox.",
			func(s *Scenario) error { return s.editor.Restart(s.ctx) },
		},
	})
}
