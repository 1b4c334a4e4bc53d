package steps

import (
	"regexp"
	"slices"
)

func init() {
	register([]definition{
		{
			`Pi has its example extension {string}`, `Pi has its example extension "todo"`,
			"Every Pi that starts from now on loads that extension from the examples in Pi's package.",
			func(s *Scenario, name string) error { return s.world.AddExample(name) },
		},
	})
}

// knownAgentSteps set up or look into the sandbox's agent folder or home, or hold a whole screen to what it was there.
var knownAgentSteps = []*regexp.Regexp{
	regexp.MustCompile(`^Pi has the settings:$`),
	regexp.MustCompile(`^the screen matches the snapshot `),
	regexp.MustCompile(`^(a|the) file "(\.\./agent/|~/\.pi/|~/\.agents/)`),
}

// NeedsKnownAgent reports whether the step makes no sense with the user's own agent folder.
func NeedsKnownAgent(text string) bool {
	return slices.ContainsFunc(knownAgentSteps, func(step *regexp.Regexp) bool { return step.MatchString(text) })
}
