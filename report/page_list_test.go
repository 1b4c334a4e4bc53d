package report

import (
	"fmt"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// longRun has 30 goals of two scenarios each, and one that was not run. Only "second of 11" fails.
func longRun() Result {
	result := Result{Goals: []Goal{{Number: 31, Title: "Lighthouses", Total: 1}}}
	for goal := 1; goal <= 30; goal++ {
		result.Goals = append(result.Goals, Goal{Number: goal, Title: fmt.Sprint("Topic ", goal), Total: 2})
		for i, name := range []string{"first", "second"} {
			result.Scenarios = append(result.Scenarios, Scenario{
				Name: fmt.Sprint(name, " of ", goal), Location: fmt.Sprintf("%d.feature:%d", goal, 1+i*11),
				Tags: []string{fmt.Sprint("@goal-", goal)}, Goals: []int{goal}, Status: Pass,
			})
		}
	}
	result.Scenarios[21].Status = Fail
	return result
}

func listIsAsLeft(p pageTest) {
	const (
		state = `JSON.stringify([scrollY, document.activeElement.textContent, document.querySelector(".filter").value,
			[...document.querySelectorAll("[open] > summary")].map((each) => each.textContent)])`
		group = ".group:nth-child(25)"
	)
	back := script("history.back()")
	for _, filter := range []string{"", "of"} {
		p.open(longRun(), "#filter="+filter)
		// That opens a group, or under a filter shuts one.
		p.do(chromedp.Click(".group:nth-child(3) > summary"))
		if filter == "" {
			p.do(chromedp.Click(group + " > summary"))
			p.Until(p, `document.querySelector("`+group+` a")`)
		}
		p.do(chromedp.Focus(group + " a"))
		p.is("scrollY > 0", "true")
		left := p.value(state)
		for way, actions := range map[string][]chromedp.Action[chromedp.Void]{
			"Back":          {back},
			"the link":      {chromedp.Click("nav a")},
			"Esc":           {chromedp.KeyEvent("n"), chromedp.KeyEvent(kb.Escape)},
			"a reload, Esc": {chromedp.Reload(), chromedp.KeyEvent(kb.Escape)},
		} {
			p.leave(chromedp.KeyEvent(kb.Enter))
			for _, action := range actions {
				p.leave(action)
			}
			if got := p.value(state); got != left {
				p.Fatalf("after %s the list is\n%s\nbut it was left as\n%s", way, got, left)
			}
		}
	}
}

func keysWalkTheList(p pageTest) {
	p.open(longRun(), "#filter=second")
	for _, move := range [][2]string{{"n", "second of 11"}, {"n", "second of 1"}, {"n", "second of 2"}, {"p", "second of 1"}} {
		p.leave(chromedp.KeyEvent(move[0]))
		p.is("document.title", move[1]+" · pivi-e2e")
	}
	passed := longRun()
	passed.Scenarios[21].Status = Pass
	p.open(passed, "")
	p.leave(chromedp.KeyEvent("n"))
	p.is("document.title", "first of 1 · pivi-e2e")
}

func partSaysSo(p pageTest) {
	one := func(status Status) []Scenario {
		return []Scenario{{Location: "a.feature:1", Goals: []int{1}, Status: status}}
	}
	shard := &Shard{Index: 1, Count: 2, Total: 5}
	for _, c := range []struct {
		result        Result
		heading, says string
	}{
		{Result{Scenarios: one(Pass)}, "✓Passed", ""},
		{Result{Scenarios: one(Pass), Shard: shard}, "◐Shard 1 of 2: no failure here", "1 of the run's 5 scenarios"},
		{Result{Scenarios: one(Fail), Shard: shard}, "✕Shard 1 of 2: failed", "merge the shards"},
		{Result{Shard: shard}, "◐Shard 1 of 2: nothing to run", "0 of the run's 5"},
		{Result{Scenarios: one(Skipped), Shard: shard, Interrupted: true}, "✕Shard 1 of 2: interrupted", "1 of 1 scenarios still to start"},
		{Result{Scenarios: one(Pass), Selection: "--tags @a"}, "◐Passed: the chosen scenarios only", "Chosen with: --tags @a"},
		{Result{Scenarios: one(Pass), Goals: []Goal{{Number: 1, Total: 2}}}, "◐Passed: the chosen scenarios only", ""},
	} {
		p.open(c.result, "")
		p.shows("h1", c.heading)
		if c.result.Shard != nil {
			p.shows("summary .mark.pass") // Another shard may have failed in the same file.
		}
		if got := p.value(`document.querySelector(".banner").textContent`); !strings.Contains(got, c.says) {
			p.Errorf("under %q the banner lacks %q: %s", c.heading, c.says, got)
		}
	}
}

func filterFindsWhatShows(p pageTest) {
	result := longRun()
	result.Goals[2].Title = "A failed Pi restarts"
	result.Goals[3].Boundary = "real tides"
	result.Scenarios[6].Name = "a failed tool\x1b"
	result.Scenarios[8].Status = Skipped
	result.Scenarios[10].Tags = []string{"@slow"}
	result.Scenarios[11].Tags = []string{"@slow-net"}
	result.Scenarios[21].Evidence.Clues = []Clue{{"Open dialog", "Delete it?"}}
	result.Violations = []Violation{{Guard: "leak", Location: "7.feature:1", Step: 2}}
	p.open(result, "")
	for query, want := range map[string]string{
		"failed":              "first of 7,second of 11",
		"Failed second":       "second of 11",
		"passed @goal-11":     "first of 11",
		"violations":          "first of 7",
		"leak guard, step 2":  "first of 7",
		"skipped":             "first of 5",
		"not run":             "Lighthouses,first of 5",
		"partial":             "first of 5,second of 5",
		"A failed Pi restart": "first of 2,second of 2",
		`"failed" tool`:       `a failed tool\u001b`,
		`tool\u001b`:          `a failed tool\u001b`,
		"real tides":          "first of 3,second of 3",
		"lighthouses":         "Lighthouses",
		"@goal-31":            "Lighthouses",
		"@goal-1":             "first of 1,second of 1",
		"goal 1":              "first of 1,second of 1",
		"1.feature:1":         "first of 1",
		"@slow":               "first of 6",
		"@slo":                "first of 6,second of 6",
		"open dialog":         "second of 11",
	} {
		p.value(`document.querySelector(".filter").select()`)
		p.do(chromedp.Focus(".filter"))
		p.do(insertText(query))
		got := p.value(`[...new Set([...document.querySelectorAll(".name, .idle summary b")].map((each) => each.textContent))].sort()`)
		if got != want {
			p.Errorf("the filter %s finds %.200q, want %q", query, got, want)
		}
	}
}
