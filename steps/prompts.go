package steps

import "pivi/harness/neovim"

func init() {
	register(aboutEditor, []definition{
		{
			`the editor must not ask to press ENTER`, `the editor must not ask to press ENTER`,
			"Forbids every hit-enter prompt of the scenario, before this step or after it, that no step expects.",
			func(s *Scenario) error {
				s.editor.Prompts.Forbid()
				if faults := s.editor.Prompts.Faults(); len(faults) > 0 {
					return mismatch("no hit-enter prompt", faults[0].String())
				}
				return nil
			},
		},
		{
			`the editor asks to press ENTER after {words}`, `the editor asks to press ENTER after "3 lines"`,
			"A hit-enter prompt has come with the text on its screen. The prompt guard then lets such prompts pass.",
			func(s *Scenario, text string) error {
				return s.withEditor(func(*neovim.Editor) error { return s.editor.Prompts.Expect(s.ctx, text) })
			},
		},
	})
}
