package feature

import (
	"errors"
	"fmt"
	"slices"

	"pivi/internal/feature/tagexpr"
)

// Choose keeps the scenarios that match the tag expression and, if goals are given, belong to one of them.
// To choose nothing, or nothing of one of the goals, is an error.
func (s *Suite) Choose(goals []int, tags string) ([]*Scenario, error) {
	matches, err := tagexpr.Parse(tags)
	if err != nil {
		return nil, fmt.Errorf("--tags %.200q: %w; write it like '@a and not (@b or @c)'", tags, err)
	}
	if len(s.Scenarios) == 0 {
		return nil, errors.New("no scenario to run: the paths hold none; write one in a .feature file, or name another path")
	}
	var chosen []*Scenario
	covered := map[int]bool{}
	for _, scenario := range s.Scenarios {
		wanted := len(goals) == 0 || slices.ContainsFunc(scenario.Goals, func(n int) bool { return slices.Contains(goals, n) })
		if wanted && matches(scenario.Tags) {
			chosen = append(chosen, scenario)
			for _, number := range scenario.Goals {
				covered[number] = true
			}
		}
	}
	byTags := ""
	if tags != "" {
		byTags = fmt.Sprintf(" --tags %q", tags)
	}
	for _, number := range goals {
		if !covered[number] {
			return nil, fmt.Errorf("no scenario matches --goal %d%s; tag a feature @goal-%d and give it scenarios, or choose another goal",
				number, byTags, number)
		}
	}
	if len(chosen) == 0 {
		return nil, fmt.Errorf("no scenario matches%s; check the tags' spelling, or widen the choice", byTags)
	}
	return chosen, nil
}
