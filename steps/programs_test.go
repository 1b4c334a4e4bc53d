package steps

import (
	"errors"
	"strings"
	"testing"
	"time"

	"pivi/harness"
	"pivi/internal/feature"
	"pivi/test/needs"
)

func init() {
	actions = append(actions,
		`the project is a git repository`, `the shell command "git switch -c topic" is run`,
		`a program "gh" that prints "No pull requests"`, `a program "gh" that prints:`,
		`a program "gh" that fails with code 4 and "Not logged in"`, `a program "gh" that prints "#7" when given "pr list"`,
		`a program "gh" that, when given "pr view", prints:`, `a program "pbcopy" that reads its input`,
		`a program "gh" that fails with code 1 and "No such branch" when given "pr merge"`)
	stories["programs and git"] = []stage{{
		given: []string{
			"a file \"a.txt\" containing:\napples", `the project is a git repository`,
			`a program "gh" that prints "#7" when given "pr list"`, `a program "gh" that reads its input`, `a program "idle" that prints ""`,
			`a program "other" that prints "" when given "view"`,
			`the shell command "echo Hello | gh pr list --force; gh pr list" is run`,
		},
		wrong: map[string]string{
			`the project is a git repository`:                    "has a .git already",
			`the shell command "echo oops >&2; exit 3" is run`:   "oops",
			`the shell command "other list" is run`:              "no answer for: other list",
			`the shell command "yes" is run`:                     "more than 16 MiB",
			`the shell command "git log" prints "Second"`:        "First commit",
			`the shell command "git log" does not print "First"`: "First commit",
			`the file "a.txt" does not contain "apples"`:         "not to contain",
			`the program "idle" was called with "pr"`:            "no call",
			`the program "gh" was not called with "pr list"`:     "2 call(s)",
			`the program "gh" was called 0 times`:                "gh pr list --force",
			`the program "gh" was given the input "Bye"`:         `"Hello\n"`,
		},
		near: map[string]string{
			`the shell command "tail -f /dev/null" is run`:     inVain,
			`the shell command "echo yes; false" prints "yes"`: "to succeed",
			`the shell command "git lgo" does not print "x1"`:  "to succeed",
			`the file "b.txt" does not contain "apples"`:       "no such file",
			`the program "gh" was called with "--force pr"`:    "gh pr list --force",
			`the program "gh" was not called with "--forc"`:    "1 call(s)",
			`the program "gh" was called 3 times`:              "2 call(s)",
			`the program "gh" was called 1 time`:               "2 call(s)",
			`the program "gh" was given the input "hello"`:     `"Hello\n"`,
		},
	}}
}

func TestACallIsInTheTimeline(t *testing.T) {
	world, err := harness.New(harness.Config{Tools: needs.Pi(t), Timeout: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	defer world.Close(t.Context(), harness.Ending{})
	s := NewScenario(t.Context(), world, Options{})
	err = errors.Join(do(s, `a program "gh" that prints "#7"`), do(s, `the shell command "gh pr 'a b'" is run`))
	if events := world.Timeline().Events(); err != nil || len(events) != 1 || events[0].Text != "gh pr 'a b'\nexit code 0: #7\n" {
		t.Errorf("%v, with the events %v", err, events)
	}
}

// rehearsed returns the first reason why the steps cannot run.
func rehearsed(texts ...string) string {
	scenario := &feature.Scenario{File: &feature.File{Path: "../features/steps/any.feature"}}
	for _, text := range texts {
		scenario.Steps = append(scenario.Steps, feature.Step{Text: text})
	}
	for _, err := range (Registry{}).Rehearse(scenario) {
		if err != nil {
			return err.Error()
		}
	}
	return ""
}

func TestAMistakeAboutAProgramIsFoundBeforeTheStart(t *testing.T) {
	for steps, want := range map[string]string{
		`a program "pi" that prints ""`:                                           "must stay the real one",
		`a program "Node" that reads its input`:                                   "must stay the real one",
		`a program "../gh" that prints ""`:                                        "no name for a program",
		`a program ".shim" that prints ""`:                                        "no name for a program",
		`a program "" that prints ""`:                                             "no name for a program",
		`a program "gh" that fails with code 0 and ""`:                            "from 1 to 255",
		`a program "gh" that fails with code 256 and ""`:                          "from 1 to 255",
		`a program "gh" that prints "a" when given " "`:                           "blank",
		`a program "gh" that prints ""; the program "hg" was called 0 times`:      `a program "hg" that prints`,
		`a program "gh" that prints ""; the program "gh" was given the input "a"`: "that reads its input",
	} {
		if got := rehearsed(strings.Split(steps, "; ")...); !strings.Contains(got, want) {
			t.Errorf("%s: %q, want %q", steps, got, want)
		}
	}
}
