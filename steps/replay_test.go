package steps

import (
	"strings"
	"testing"

	"pivi/harness"
	"pivi/internal/worldtest"
)

func TestEachReplayStepCanFail(t *testing.T) {
	s := NewScenario(t.Context(), worldtest.New(t, harness.Config{}).World, Options{FeatureDir: "../fixtures/components"})
	for _, c := range [][2]string{
		{`frame 0 does not show "x"`, "there are no frames"},
		{"I replay \"nowhere.ts\" with:\n[]", `"nowhere.ts" does not exist`},
		{"I replay \"list.ts\" with:\n[{}]", "the doc string: action 1"},
		{"I replay \"list.ts\" with:\n[]", ""},
		{`frame 0 shows "Fig"`, "| → Apple"},
		{`frame 0 does not show "Pear"`, `frame 0 (start) not to contain "Pear"`},
		{"frame 0 is:\nApple", "line 1 differs first"},
		{`frame 1 does not show "x"`, "seen: frames 0 to 0"},
	} {
		if err := do(s, c[0]); (err == nil) != (c[1] == "") || err != nil && !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%s\ngot: %v\nwant: %s", c[0], err, c[1])
		}
	}
}
