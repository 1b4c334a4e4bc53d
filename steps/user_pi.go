package steps

import (
	"regexp"
	"slices"
)

func init() {
	register(aboutSetup, []definition{
		{
			examplePattern, `Pi has its example extension "todo"`,
			"Every Pi that starts from now on loads that extension from the examples in Pi's package.",
			func(s *Scenario, name string) error { return s.world.Pis().Extensions.AddExample(name) },
		},
	})
}

// knownAgentSteps set up or look into the sandbox's agent folder or home, or hold a whole screen to what it was there.
var knownAgentSteps = []*regexp.Regexp{
	regexp.MustCompile(`^(Pi has the settings:$|Pi's setting |the project is (not )?trusted$)`),
	// With the user's configuration nothing is stopped, so the attempt would go out.
	regexp.MustCompile(`^Pi tried to reach `),
	regexp.MustCompile(`^the screen matches the snapshot `),
	regexp.MustCompile(`^(a|the) file "(\.\./agent/|~/\.pi/|~/\.agents/)`),
}

// agentVariables, and its path, lead a scenario's own Lua or shell to the agent folder, where it could write.
var agentVariables = regexp.MustCompile(`(~|HOME\W+)/\.pi/|PI_CODING_AGENT_DIR|PI_CODING_AGENT_SESSION_DIR\s*=[^=]`)

// NeedsKnownAgent reports whether the step makes no sense with the user's own agent folder.
func NeedsKnownAgent(text, doc string) bool {
	return agentVariables.MatchString(text+"\n"+doc) || slices.ContainsFunc(knownAgentSteps, func(step *regexp.Regexp) bool { return step.MatchString(text) })
}
