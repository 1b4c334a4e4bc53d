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
	})
}
