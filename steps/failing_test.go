package steps

import (
	"context"
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/cucumber/godog"

	"pivi/harness"
	"pivi/internal/toolchain"
)

// do runs a step as godog would. What follows a line feed is its doc string.
func do(s *Scenario, step string) error {
	text, doc, _ := strings.Cut(step, "\n")
	found := matching(text)
	if len(found) != 1 {
		return errors.New("not one phrase")
	}
	var arguments []reflect.Value
	for _, argument := range found[0].expression.FindStringSubmatch(text)[1:] {
		arguments = append(arguments, reflect.ValueOf(argument))
	}
	if found[0].takesDoc() {
		arguments = append(arguments, reflect.ValueOf(&godog.DocString{Content: doc}))
	}
	err, _ := reflect.ValueOf(found[0].handler(func() *Scenario { return s })).Call(arguments)[0].Interface().(error)
	return err
}

// One world serves every case, and a wait looks only once, so that no case sits out a deadline.
func TestEachAssertionCanFail(t *testing.T) {
	tools, err := toolchain.Resolve(t.Context(), toolchain.Options{Progress: os.Stderr})
	if err != nil {
		t.Fatal(err)
	}
	world, err := harness.New(harness.Config{Tools: tools, Timeout: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	defer world.Close(t.Context(), harness.Ending{Failed: true})
	s := NewScenario(t.Context(), world, Options{FeatureDir: "../features/steps"})
	given := func(steps ...string) {
		for _, step := range steps {
			if err := do(s, step); err != nil {
				t.Fatalf("%s: %v", step, err)
			}
		}
	}
	given(`Pi has the extension "fixtures/fleeting.ts"`, "a file \"a.txt\" containing:\napples\npears\nplums",
		"the model calls \"read\" with:\n"+`{"path": "a.txt"}`, `the model replies "Say \"yes\"."`,
		`Pi is prompted with "Hi"`, `I run ":edit a.txt"`, `I run ":match Search /pea/"`, `Pi is idle`)

	s.wait = func(ctx context.Context, check func(context.Context) error) error { return check(ctx) }
	fail := func(cases map[string]string) {
		for step, want := range cases {
			if err := do(s, step); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s\ngot: %v\nwant an error with: %s", step, err, want)
			}
		}
	}
	fail(map[string]string{
		`the project is a copy of "nowhere"`:        "../features/steps/nowhere and nowhere",
		`Pi has the extension "nowhere.ts"`:         `"nowhere.ts" does not exist`,
		`Pi has the stored session "nowhere"`:       `"nowhere" does not exist`,
		"Pi has the settings:\n[":                   "JSON object",
		"a file \"../../out\" containing:\nx":       "outside the sandbox",
		`the file "a.txt" contains "figs"`:          "| apples",
		`the file "b.txt" contains ""`:              "no such file",
		"the file \"a.txt\" is:\napples\npears":     `line 3 differs first: expected the end, seen "plums"`,
		`the file "a.txt" does not exist`:           "it exists",
		`the buffer "a.txt" contains "figs"`:        "| apples",
		`the buffer "b.txt" contains ""`:            `the buffers ["a.txt"]`,
		`the screen shows "figs"`:                   `to show "figs"`,
		"the screen shows:\napples\nplums":          "to show \n  | apples",
		`the screen does not show "ear"`:            `row 2 is "pears"`,
		`"pears" is highlighted as "Search"`:        `"pea" as [Search], "rs" as []`,
		`"pea" is highlighted as "Nothing"`:         `"pea" as [Search]`,
		`"figs" is highlighted as "Search"`:         "not on the screen",
		`the screen matches the snapshot "list"`:    "line 2 differs first",
		`the screen matches the snapshot "none"`:    "none.snap does not exist",
		`the screen matches the snapshot "../x"`:    "use a plain name",
		"I run Lua:\nerror('boom')":                 "boom",
		`the Lua expression "1" is true`:            "seen: 1",
		`the Lua expression "nil" is true`:          "seen: nil",
		`the Lua expression "a.b" is true`:          "attempt to index",
		`the Lua expression "1 +" is true`:          "not a Lua expression",
		"the Lua expression \"'a '\" equals:\na":    `seen: "a "`,
		"the Lua expression \"{1}\" equals:\n{}":    `seen: "{ 1 }"`,
		`every request begins with the one before`:  "Fleeting",
		`the model was sent "figs"`:                 `to contain "figs"`,
		`the model was not sent "pears"`:            `not to contain "pears"`,
		`the model was called 1 time`:               "seen: 2",
		`the model was called 3 times`:              "seen: 2",
		`the model was offered the tool "rea"`:      `"read"`,
		`request 1 matches "pe.rs"`:                 "request 1 to match",
		`request 2 does not match "pe.rs"`:          `seen: "pears"`,
		`request 3 does not match "x"`:              "seen: 2",
		`request 0 matches "x"`:                     "count from 1",
		`request 1 matches "("`:                     "missing closing )",
		`the tool "read" returned "figs"`:           "| apples",
		`the tool "bash" returned "apples"`:         "seen: none",
		`the session file contains "figs"`:          `to contain "figs"`,
		`the session file does not contain "\"yes"`: "not to contain",
		`Pi has 2 running processes`:                "expected 2 Pis running\nseen: 1",
		`Pi was started 0 times`:                    "expected 0 Pis started\nseen: 1",
		`I go to the line with "figs"`:              "| apples",
		`the cursor is on a line with "pears"`:      `seen: "apples"`,
		`I go to the transcript`:                    "a window that shows the transcript",
		`I go to the prompt`:                        "a window that shows the prompt",
		`the transcript does not contain "figs"`:    "a window that shows the transcript",
	})

	given(`I run ":set filetype=pivi | new | set filetype=pivi-prompt | call setline(1, 'draft')"`)
	fail(map[string]string{
		`the transcript contains "draft"`:         "| apples",
		`the transcript does not contain "pears"`: `not to contain "pears"`,
		"the transcript is:\napples\npears":       "line 3 differs first",
		`the prompt is "draf"`:                    `seen: "draft"`,
	})

	given("I run Lua:\nvim.ui.select({ 'red' }, {}, function() end)", `the picker offers "red"`)
	for _, step := range []string{`the picker offers "blue"`, `I choose "blue" in the picker`} {
		if err := do(s, step); err == nil || !strings.Contains(err.Error(), "red") {
			t.Errorf("%s: got %v, want an error that lists the items", step, err)
		}
	}

	// These wait inside the harness, so each needs a deadline to pass.
	outlasts := func(step string) {
		ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
		defer cancel()
		if err := do(NewScenario(ctx, world, Options{}), step); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: got %v, want it to wait in vain", step, err)
		}
	}
	given(`I cancel the picker`)
	outlasts(`the editor reports the error "E492"`)
	outlasts(`the model is holding`)
	outlasts(`the model is released`)
	given(`the model holds its next reply`, `the model replies "Later."`, `Pi is prompted with "Again"`, `the model is holding`)
	outlasts(`Pi is idle`)
	given("the model calls \"bash\" with:\n"+`{"command": "tail -f /dev/null"}`, `Pi is prompted with "Go on"`, `the model is released`)
	outlasts(`Pi is settled`)

	s.wait = world.Wait
	given(`Pi is killed`, `Pi has 0 running processes`)
	fail(map[string]string{`Pi is killed`: "no Pi is running"})
}
