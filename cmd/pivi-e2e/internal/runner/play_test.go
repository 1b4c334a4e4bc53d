package runner

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"
	"weak"

	"pivi/harness"
	"pivi/internal/feature"
	"pivi/report"
	"pivi/test/needs"
)

func loaded(t *testing.T, source string) *feature.Suite {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a.feature")
	if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	suite, err := feature.Load([]string{path})
	if err != nil {
		t.Fatal(err)
	}
	return suite
}

// A world has its Pis' records and descriptors, and a long run has thousands of worlds.
func TestARunLetsGoOfEachWorld(t *testing.T) {
	source := "Feature: F\nScenario: S\nGiven the model replies \"Hello.\"\nWhen I run \":Pi ask Hi\"\nThen the screen shows \"Hello.\"\n"
	suite := loaded(t, source)
	plugin, err := filepath.Abs("../../../..")
	if err != nil {
		t.Fatal(err)
	}
	var worlds []weak.Pointer[harness.World]
	firstIsKept := true
	result := Run(t.Context(), Plan{
		Scenarios: suite.Scenarios, Jobs: 1, Repeat: 3, Progress: report.NewConsole(io.Discard),
		World: harness.Config{Tools: needs.Pi(t), Timeout: time.Minute, Plugins: []string{plugin}},
		Observe: func(_ context.Context, _ *feature.Scenario, world *harness.World) {
			worlds = append(worlds, weak.Make(world))
			runtime.GC()
			firstIsKept = worlds[0].Value() != nil
		},
	})
	if last := result.Scenarios[2]; last.Status != report.Pass {
		t.Fatal(last.Error)
	}
	if firstIsKept {
		t.Error("the first world was still kept in the third")
	}
}
