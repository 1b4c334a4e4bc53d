package parity

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pivi/internal/feature"
	"pivi/test/needs"
)

// needNetwork have no scenario, and do not count.
var needNetwork = map[string]string{
	"doom-overlay": "downloads the game's data",
	"gondolin":     "downloads a virtual machine's image, and needs QEMU",
}

const replacesEditor = "replaces Pi's editor, and pivi's prompt is Neovim's"

// knownToDiffer count against the share. Their scenarios must pass in the terminal, and fail in pivi at their last step.
var knownToDiffer = map[string]string{
	"border-status-editor": replacesEditor,
	"modal-editor":         replacesEditor,
	"rainbow-editor":       replacesEditor,
}

var loadsExample = regexp.MustCompile(`^Pi has its example extension "(.+)"$`)

// loadScenarios moves to the repository's root, where pivi-e2e finds the plugin.
func loadScenarios(t *testing.T) []*feature.Scenario {
	t.Helper()
	t.Chdir("../..")
	suite, err := feature.Load([]string{"test/parity/features"})
	if err != nil {
		t.Fatal(err)
	}
	return suite.Scenarios
}

// exampleOf is empty unless the scenario loads exactly one.
func exampleOf(scenario *feature.Scenario) string {
	var names []string
	for _, step := range scenario.Steps {
		if found := loadsExample.FindStringSubmatch(step.Text); found != nil {
			names = append(names, found[1])
		}
	}
	if len(names) != 1 {
		return ""
	}
	return names[0]
}

func examplesIn(t *testing.T, piPackage string) (names []string) {
	t.Helper()
	entries, err := os.ReadDir(filepath.Join(piPackage, "examples", "extensions"))
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if name, isSource := strings.CutSuffix(entry.Name(), ".ts"); isSource || entry.IsDir() {
			names = append(names, name)
		}
	}
	return names
}

func TestEachExampleHasAScenarioOrAReason(t *testing.T) {
	examples := examplesIn(t, needs.Pi(t).PiPackage)
	covered := map[string]bool{}
	for _, scenario := range loadScenarios(t) {
		name := exampleOf(scenario)
		covered[name] = true
		if !slices.Contains(examples, name) {
			t.Errorf("%s must load exactly one of Pi's examples", scenario.Location())
		}
	}
	for _, name := range examples {
		if _, excused := needNetwork[name]; excused == covered[name] {
			t.Errorf("%s must have either a scenario or a reason in needNetwork", name)
		}
	}
	for _, name := range slices.Concat(slices.Collect(maps.Keys(needNetwork)), slices.Collect(maps.Keys(knownToDiffer))) {
		if !slices.Contains(examples, name) {
			t.Errorf("%s is listed as an exception, but Pi has no such example", name)
		}
	}
}
