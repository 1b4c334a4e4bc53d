package steps

import (
	"testing"
	"time"

	"pivi/guards"
	"pivi/harness"
	"pivi/test/needs"
)

func init() {
	actions = append(actions,
		`every dialog is cancelled`, `a tool may refuse its arguments`, `Pi may try the network`, `an extension may quit Pi`,
		`the model replies "OK." to any other request`, `every line must fit Pi's terminal`,
	)
	stories["an unknown extension"] = []stage{{
		given: []string{
			`Pi has the extension "fixtures/wayward.ts"`, `the model replies "OK." to any other request`,
			`Pi is prompted with "One"`, `Pi is prompted with "Two"`, `Pi's output is only records`, `Pi is prompted with "/noise"`,
		},
		wrong: map[string]string{`Pi's output is only records`: "Ahoy", `the model was called at most 0 times`: `from the session's run: "One"`},
		near:  map[string]string{`Pi's output is only records`: `Ahoy{`, `the model was called at most 1 time`: "seen: 2 requests"},
	}, {
		given: []string{`Pi is prompted with "/ask"`},
		wrong: map[string]string{`Pi is idle, if need be after an abort`: inVain},
	}, {
		given: []string{`I cancel the picker`, `I cancel the picker`, `the model holds its next reply`, `Pi is prompted with "Three"`},
		near:  map[string]string{`Pi is idle, if need be after an abort`: inVain},
	}}
}

func TestAToolThatWaitsIsAbortedAtTheDeadline(t *testing.T) {
	t.Parallel()
	world, err := harness.New(harness.Config{Tools: needs.Pi(t), Timeout: 15 * time.Second})
	if err != nil {
		t.Fatal(err)
	}
	s := NewScenario(t.Context(), world, Options{FeatureDir: "../features/steps"})
	for _, step := range []string{
		`Pi has the extension "fixtures/wayward.ts"`, "the model calls \"wait\" with:\n{}", `Pi is prompted with "Wait"`,
		`Pi is idle, if need be after an abort`, `Pi is idle`,
	} {
		if err := do(s, step); err != nil {
			t.Errorf("%s: %v", step, err)
		}
	}
	if results := world.Pis().Calls.Results(); len(results) != 1 || !results[0].Aborted {
		t.Errorf("the results are %v, want one that was aborted", results)
	}
	if violations := guards.Check(world.Close(t.Context(), harness.Ending{})); len(violations) > 0 {
		t.Error(violations)
	}
}
