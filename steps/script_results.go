package steps

import "pivi/internal/pi/model"

func init() {
	register(aboutScript, []definition{
		{
			`the call is not run, and returns:`, `the call is not run, and returns:`,
			"The call in the step before gets this result, and its tool does nothing. Extensions see both, and can block the call. Not on the wire.",
			func(s *Scenario, text string) error { return s.world.Model().GiveResult(model.Result{Text: text}) },
		},
		{
			`the call is not run, and fails with:`, `the call is not run, and fails with:`,
			"The same, for a result that is an error.",
			func(s *Scenario, text string) error {
				return s.world.Model().GiveResult(model.Result{Text: text, Failed: true})
			},
		},
	})
	register(aboutSetup, []definition{{
		`Pi has a stand-in for the tool {words}`, `Pi has a stand-in for the tool "web_search"`,
		"In every Pi that starts from now on the tool is active, for calls that are not run. Unless an extension has it, it takes any arguments.",
		func(s *Scenario, tool string) error { return s.world.Model().AddStandIn(tool) },
	}})
}
