package feature

import (
	"fmt"
	"slices"
	"strings"

	"pivi/internal/feature/near"
)

// Named keeps the scenarios whose names hold one of the texts, in any letter case, or all if there is no text.
// A text that chooses nothing is an error.
func Named(scenarios []*Scenario, texts []string) ([]*Scenario, error) {
	if len(texts) == 0 {
		return scenarios, nil
	}
	var names []string
	for _, scenario := range scenarios {
		names = append(names, scenario.Name)
	}
	for _, text := range texts {
		if !slices.ContainsFunc(names, func(name string) bool { return near.Holds(name, text) }) {
			return nil, fmt.Errorf("no scenario matches --name %.200q; the nearest names among those chosen are:\n  %s",
				text, strings.Join(near.Nearest(names, text), "\n  "))
		}
	}
	return slices.DeleteFunc(slices.Clone(scenarios), func(scenario *Scenario) bool {
		return !slices.ContainsFunc(texts, func(text string) bool { return near.Holds(scenario.Name, text) })
	}), nil
}
