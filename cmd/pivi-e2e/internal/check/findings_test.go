package check

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pivi/harness/piwatch"
	"pivi/report"
)

// sighting is a failed scenario. Its name is that of a draft's file, or a command's.
type sighting struct{ name, step, failure, stray, guard, detail string }

func group(sightings ...sighting) []finding {
	var result report.Result
	for i, each := range sightings {
		scenario := report.Scenario{Name: each.name, Location: fmt.Sprintf("%d.feature:1", i), Status: report.Pass, Error: each.failure}
		scenario.Evidence = report.Evidence{Step: each.step, Clues: []report.Clue{{Label: piwatch.StrayClue, Text: each.stray}}}
		if each.failure != "" {
			scenario.Status = report.Fail
		}
		result.Scenarios = append(result.Scenarios, scenario)
		if each.guard != "" {
			result.Violations = append(result.Violations, report.Violation{Guard: each.guard, Location: scenario.Location, Detail: each.detail})
		}
	}
	return findingsOf(&result, func(scenario report.Scenario) draft {
		if strings.HasPrefix(scenario.Name, "/") {
			return draft{file: "command", subject: scenario.Name}
		}
		return draft{file: scenario.Name}
	})
}

func crash(name string, pid int, output string) sighting {
	return sighting{name: name, failure: "the connection to Pi has ended", guard: "exit", detail: fmt.Sprintf("a Pi ended: pid %d exited with code 1\n%s", pid, output)}
}

func TestEachCauseIsOneFinding(t *testing.T) {
	hang := func(name string) sighting {
		return sighting{name: name, failure: "after 10s: no answer", guard: "leak", detail: "a process outlived the scenario: pi"}
	}
	throw := func(name string) sighting {
		return sighting{name: name, guard: "handler", detail: "Pi reported an error of the extension command:" + name + " in command: To do"}
	}
	const boom = "Error: Boom\n    at index.ts:"
	for name, test := range map[string]struct {
		sightings []sighting
		want      []string
	}{
		"a crash is told by its place": {
			[]sighting{crash("/a", 1, boom+"4:1"), crash("/b", 2, boom+"5:1"), crash("/c", 3, boom+"4:1")},
			[]string{"Pi ends unasked: /a /c", "Pi ends unasked: /b"},
		},
		"an exit is told by its subject": {
			[]sighting{crash("/a", 1, ""), crash("/b", 2, ""), crash("/a", 3, "")},
			[]string{"Pi ends unasked: /a /a", "Pi ends unasked: /b"},
		},
		"names differ by their numbers": {
			[]sighting{throw("/step1"), throw("/step2"), hang("/step1"), hang("/step2")},
			[]string{"A handler throws: /step1", "A handler throws: /step2", "It hangs: /step1", "It hangs: /step2"},
		},
		"what a prompt meets is not each command's": {
			[]sighting{hang("prompt"), hang("reload"), hang("/a"), hang("/b")},
			[]string{"It hangs: prompt reload /a /b"},
		},
		"what a reload meets hides no command's": {
			[]sighting{hang("reload"), hang("/a")},
			[]string{"It hangs: reload", "It hangs: /a"},
		},
		"stray output hides only what may follow from it": {
			[]sighting{
				{name: "load", step: "Pi's output is only records", failure: "expected only records", stray: "banner"},
				{name: "cache", step: "every request begins with the one before", failure: "request 2 does not begin with request 1", stray: "banner"},
			},
			[]string{corrupts.title + ": load cache", uncaches.title + ": cache"},
		},
		"a command that is gone is no hang": {
			[]sighting{{name: "/a", failure: `after 10s: expected that Pi has the command "a"`}},
			[]string{"A scenario fails: /a"},
		},
		"an interrupt is none": {[]sighting{{name: "load", failure: "interrupted"}}, nil},
	} {
		var got []string
		for _, each := range group(test.sightings...) {
			words := []string{each.title + ":"}
			for _, scenario := range each.scenarios {
				words = append(words, scenario.Name)
			}
			got = append(got, strings.Join(words, " "))
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestACauseSaysWhereInTheExtensionOrElseInPi(t *testing.T) {
	const (
		own     = "\n    at index.ts:4:1"
		inPi    = "\n    at draw (/x/pi-coding-agent/dist/a.js:1:1)"
		foreign = "\n    at watched (/c/pivi/harness/0123456789ab/runner.ts:1:1)\n    at Array.map (<anonymous>)"
	)
	for output, want := range map[string]string{
		"Error: Boom" + inPi + own + foreign:                               "Error: Boom\n        at index.ts:4:1\n  Seen",
		"Error: Boom" + inPi + foreign:                                     "Error: Boom\n        at draw (/x/pi-coding-agent/dist/a.js:1:1)\n  Seen",
		`Failed to load extension "/x/b.ts": Failed to load extension: No`: "\n    No\n    In /x/b.ts\n",
	} {
		if got := group(crash("load", 1, output))[0].describe(1, 1); !strings.Contains(got, want) {
			t.Errorf("got %q, want it to have %q", got, want)
		}
	}
}

func TestACommandThatOnePiLacksIsNotExpected(t *testing.T) {
	var c Check
	for _, names := range [][]string{{"both", "old"}, {"both", "new"}} {
		var state piwatch.State
		for _, name := range names {
			state.Commands = append(state.Commands, piwatch.Command{Name: name, Source: "/index.ts", RunsCode: true})
		}
		c.registered.add(inRPC, state)
	}
	for name, want := range map[string]bool{"both": true, "old": false, "new": false} {
		if got := slices.Contains(c.commandDraft(name, inRPC, nil)[0].steps, `Pi has the command "`+name+`"`); got != want {
			t.Errorf("/%s is expected: %v, want %v", name, got, want)
		}
	}
}
