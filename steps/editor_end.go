package steps

import "pivi/harness"

func init() {
	register([]definition{
		{
			`the editor is killed`, `the editor is killed`,
			"Sends SIGKILL to Neovim. The leak guard then reports whatever outlives it.",
			func(s *Scenario) error {
				return s.withEditor(func(editor *harness.Editor) error { return editor.Kill(s.ctx) })
			},
		},
		{
			`the editor is restarted`, `the editor is restarted`,
			"Quits Neovim with :qall!, waits for its Pis to end, and starts another in the same sandbox.",
			func(s *Scenario) error { return s.world.RestartEditor(s.ctx) },
		},
	})
}
