package soak

import (
	"encoding/json"
	"flag"
	"path/filepath"
	"testing"
	"time"

	"pivi/guards"
	"pivi/harness"
	"pivi/harness/neovim"
	"pivi/steps"
	"pivi/test/worldtest"
)

var (
	seedFlag   = flag.Uint64("soak.seed", 1, "with -soak.steps, the first world's seed; each further world has the next")
	stepsFlag  = flag.Int("soak.steps", 0, "how many random steps to take, in place of the short default walks")
	cyclesFlag = flag.Int("soak.cycles", 4, "how many cycles of start, ask and stop to measure")
	pluginFlag = flag.String("soak.plugin", "../..", "the folder of the plugin under test")
)

// guardedWorld has pivi installed, and must end with no guard violated.
func guardedWorld(t *testing.T) *worldtest.World {
	t.Helper()
	plugin, err := filepath.Abs(*pluginFlag)
	if err != nil {
		t.Fatal(err)
	}
	w := worldtest.New(t, harness.Config{Plugins: []string{plugin}, Hooks: steps.Hooks(), Timeout: time.Minute})
	neovim.In(w.World).Prompts.Forbid()
	// The walk knows which changes may be refused.
	w.Pis().Calls.AllowFailure("edit", "Nothing was changed.")
	w.Pis().Calls.AllowFailure("write", "Nothing was changed.")
	t.Cleanup(func() {
		for _, violation := range guards.Check(w.End()) {
			t.Errorf("the %s guard: %s", violation.Guard, violation.Detail)
		}
	})
	return w
}

type object = map[string]any

func call(tool string, arguments object) harness.Reply {
	encoded, _ := json.Marshal(arguments) // Strings, lists and maps always encode.
	return harness.Reply{Calls: []harness.Call{{Tool: tool, Arguments: string(encoded)}}}
}

func editCall(file, oldText, newText string) harness.Reply {
	return call("edit", object{"path": file, "edits": []object{{"oldText": oldText, "newText": newText}}})
}
