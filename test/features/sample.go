package features

import (
	"slices"

	"pivi/internal/feature"
	"pivi/steps"
)

// use is a phrase on one kind of screen, since keys and cells take other code in a terminal.
type use struct {
	pattern  string
	terminal bool
}

func usesOf(scenario *feature.Scenario) map[use]bool {
	uses := map[use]bool{}
	for _, step := range scenario.Steps {
		uses[use{steps.Registry{}.Pattern(step.Text), slices.Contains(scenario.Tags, "@drive")}] = true
	}
	return uses
}

// splitSample puts a scenario in the sample if it is the first to make some use of a phrase.
func splitSample(scenarios []*feature.Scenario) (sample, others []*feature.Scenario) {
	seen := map[use]bool{}
	for _, scenario := range scenarios {
		before := len(seen)
		for each := range usesOf(scenario) {
			seen[each] = true
		}
		if len(seen) > before {
			sample = append(sample, scenario)
		} else {
			others = append(others, scenario)
		}
	}
	return sample, others
}
