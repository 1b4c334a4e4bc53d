package features

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pivi/steps"
	"pivi/test/needs"
	"pivi/test/program"
)

const repository = "../.."

func TestEachScenarioHasAPackageThatRunsIt(t *testing.T) {
	t.Chdir(repository)
	for _, scenario := range loadScenarios(t) {
		kind := kindOf(scenario.File.Path)
		source, err := os.ReadFile(filepath.Join("test/features", kind, kind+"_test.go"))
		if !strings.Contains(string(source), fmt.Sprintf("features.Run(t, %q)", kind)) {
			t.Fatalf("no package runs %s: %v", scenario.Location(), err)
		}
	}
}

func TestTheSampleHasEveryPhrase(t *testing.T) {
	t.Chdir(repository)
	all := loadScenarios(t)
	sample, others := splitSample(all)
	if len(sample)+len(others) != len(all) {
		t.Errorf("%d scenarios were split into %d and %d", len(all), len(sample), len(others))
	}
	t.Logf("the sample has %d of %d scenarios", len(sample), len(all))
	sampled := map[string]bool{}
	for _, scenario := range sample {
		for each := range usesOf(scenario) {
			sampled[each.pattern] = true
		}
	}
	for _, subject := range (steps.Registry{}).Subjects() {
		for _, entry := range subject.Steps {
			if pattern := (steps.Registry{}).Pattern(entry.Example); pattern == "" || !sampled[pattern] {
				t.Errorf("no scenario of the sample has a step like %s", entry.Example)
			}
		}
	}
}

func TestAFailureComesFirstAndAlone(t *testing.T) {
	needs.Pi(t)
	problem := run(t.Context(), program.Build(t, "pivi-e2e"), t.TempDir(), "testdata/mixed.feature")
	lines := strings.Split(problem, "\n")
	for i, want := range []string{
		"testdata/mixed.feature:6: A step fails",
		`  When I run Lua:: `,
		"testdata/mixed.feature:12: A guard is broken",
		"  the script guard: ",
	} {
		if i >= len(lines) || !strings.HasPrefix(lines[i], want) {
			t.Fatalf("line %d does not start with %q:\n%s", i+1, want, problem)
		}
	}
	if !strings.Contains(lines[1], "out of cheese") || !strings.Contains(problem, "Rerun: ") || strings.Contains(problem, "All is well") {
		t.Errorf("want the cause, the command to rerun, and no scenario that passed:\n%s", problem)
	}
}
