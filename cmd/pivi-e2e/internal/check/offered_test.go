package check

import (
	"encoding/json"
	"strings"
	"testing"

	"pivi/harness/piwatch"
)

func TestWhatMayDoHarmIsTriedOnlyWhenAskedFor(t *testing.T) {
	none := json.RawMessage(`{"type": "object"}`)
	offered := registered{
		commands: map[place][]string{inRPC: {"deploy", "skills"}},
		tools: map[place][]piwatch.Tool{inRPC: {
			{Name: "killServer", Active: true, Parameters: none},
			{Name: "sweep", Active: true, Destructive: true, Parameters: none},
			{Name: "cache", Active: true, Parameters: json.RawMessage(
				`{"type": "object", "required": ["action"], "properties": {"action": {"enum": ["browse", "purge"]}}}`)},
		}},
	}
	for _, risky := range []bool{false, true} {
		c := &Check{Risky: risky, registered: offered}
		var steps []string
		for _, d := range c.allDrafts() {
			steps = append(steps, d.steps...)
		}
		tried := strings.Join(steps, "\n")
		for name, want := range map[string]bool{
			`"/skills"`: true, `"browse"`: true, `"/deploy"`: risky, `"killServer"`: risky, `"sweep"`: risky, `"purge"`: risky,
		} {
			if got := strings.Contains(tried, name); got != want {
				t.Errorf("risky %v: %s is tried: %v, want %v", risky, name, got, want)
			}
		}
		omitted := strings.Join(c.omitted, "\n")
		if named := strings.Contains(omitted, "/deploy, killServer, some arguments of cache, sweep"); named == risky {
			t.Errorf("risky %v: named as not tried: %q", risky, omitted)
		}
	}
}
