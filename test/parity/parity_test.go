package parity

import (
	"flag"
	"fmt"
	"slices"
	"testing"

	"pivi/internal/feature"
	"pivi/report"
	"pivi/test/features"
	"pivi/test/luatest"
	"pivi/test/needs"
	"pivi/test/program"
)

var all = flag.Bool("parity.all", false, "run every scenario and print the table, in place of the sample")

func TestTheExamplesBehaveAlikeInBothPlaces(t *testing.T) {
	needs.Pi(t)
	luatest.DependOn(t, "test/parity", "plugin", "lua", "companion", "doc")
	scenarios := slices.DeleteFunc(loadScenarios(t), func(scenario *feature.Scenario) bool {
		return !*all && !slices.Contains(scenario.Tags, "@sample")
	})
	if len(scenarios) == 0 {
		t.Fatal("no scenario is chosen")
	}
	binary := program.Build(t, "pivi-e2e")
	results := tally(scenarios, playIn(t, "terminal", binary, scenarios), playIn(t, "pivi", binary, scenarios))
	if *all {
		fmt.Fprint(t.Output(), results.table())
	}
	for _, problem := range results.problems(*all) {
		t.Error(problem)
	}
}

// playIn returns the failures, by their scenario's location.
func playIn(t *testing.T, place, binary string, scenarios []*feature.Scenario) map[string]failure {
	t.Helper()
	arguments := []string{"--steps", "test/parity/places/" + place + ".lua"}
	for _, scenario := range scenarios {
		arguments = append(arguments, scenario.Location())
	}
	out := t.TempDir()
	problem := features.Play(t, binary, out, arguments...)
	result, err := report.Load(out)
	if err != nil || result.Interrupted || len(result.Scenarios) != len(scenarios) {
		t.Fatalf("the run in %s did not finish: %v\n%s", place, err, problem)
	}
	failures := map[string]failure{}
	for _, scenario := range result.Scenarios {
		if scenario.Status == report.Pass {
			continue
		}
		found := failure{step: scenario.Evidence.Step, text: scenario.Error}
		for _, violation := range result.Violations {
			if violation.Location == scenario.Location {
				found.guarded = true
				found.text += fmt.Sprintf("\nthe %s guard: %s", violation.Guard, violation.Detail)
			}
		}
		failures[scenario.Location] = found
	}
	return failures
}
