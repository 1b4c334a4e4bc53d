package report

import (
	"fmt"
	"net/url"

	"github.com/chromedp/chromedp"

	"pivi/internal/term/screen"
)

func scenarioAt(location, name, step string) Scenario {
	return Scenario{Name: name, Location: location, Status: Pass, Trace: traceOf(screen.Frame{}, "it starts", step)}
}

// follow goes to an address, and gives the facts of the scenario that opens, or else the word about the link.
func (p pageTest) follow(hash string) string {
	p.Helper()
	p.leave(script(fmt.Sprintf("location.hash = %q", hash)))
	return p.value(`document.querySelector(".scenario .quiet")?.textContent.split(" · ")[0] ??
		[...document.querySelectorAll(".missed .caveat, .missed .where")].map((each) => each.textContent).join(" ")`)
}

func linkFollowsScenario(p pageTest) {
	p.open(Result{Scenarios: []Scenario{
		scenarioAt("a.feature:2", "moves", "m"), scenarioAt("a.feature:10", "row", "a"), scenarioAt("a.feature:11", "row", "b"),
		scenarioAt("a.feature:20", "renamed", "r"), scenarioAt("a.feature:30", "edited", "e"),
		scenarioAt("a.feature:40", "leaves", "l"), scenarioAt("a.feature:50", "deleted", "d"),
	}}, "#filter=a.feature")
	var links []string
	for i := range 7 {
		links = append(links, p.value(fmt.Sprintf(`document.querySelectorAll("a.row")[%d].hash`, i)))
	}
	p.open(Result{Scenarios: []Scenario{
		scenarioAt("a.feature:3", "moves", "m"), scenarioAt("a.feature:11", "row", "a"), scenarioAt("a.feature:12", "row", "b"),
		scenarioAt("a.feature:21", "new name", "r"), scenarioAt("a.feature:45", "edited", "more"),
		scenarioAt("a.feature:50", "new", "n"), scenarioAt("b.feature:2", "leaves", "l"),
	}}, "")
	for i, want := range []string{
		"a.feature:3", "a.feature:11", "a.feature:12", "a.feature:21", "a.feature:45", "b.feature:2",
		"The link is to “deleted” at a.feature:50, which was not found in this report. a.feature:50 a.feature:45 a.feature:21 a.feature:12 a.feature:11",
	} {
		if got := p.follow(links[i]); got != want {
			p.Errorf("%s leads to %q, want %q", links[i], got, want)
		}
	}
	p.follow(links[4])
	p.shows(".caveat", "The link is to a.feature:30. The scenario has moved. Its steps are not those that the link was made for.")
}

func lineFindsNearest(p pageTest) {
	repeated := []Scenario{scenarioAt("b.feature:5", "again", "x"), scenarioAt("b.feature:5", "again", "x")}
	repeated[0].Round = 1
	repeated[1].Round = 2
	p.open(Result{Shard: &Shard{Index: 1, Count: 2}, Scenarios: append(repeated,
		scenarioAt("a.feature:13", "asks", "a"), scenarioAt("a.feature:30", "one", "b"), scenarioAt("a.feature:32", "two", "c"),
	)}, "")
	const lost = "The link is to %s, which was not found in this report. It may be in another shard.%s"
	for id, want := range map[string]string{
		"a.feature:13": "a.feature:13",
		"a.feature:14": "a.feature:13",
		"a.feature:10": "a.feature:13",
		"b.feature:5":  "b.feature:5",
		"a.feature:31": fmt.Sprintf(lost, "a.feature:31", " a.feature:30 a.feature:32 a.feature:13"),
		"a.feature:20": fmt.Sprintf(lost, "a.feature:20", " a.feature:13 a.feature:30 a.feature:32"),
		"c.feature:13": fmt.Sprintf(lost, "c.feature:13", ""),
	} {
		if got := p.follow("#scenario=" + url.QueryEscape(id)); got != want {
			p.Errorf("%s leads to %q, want %q", id, got, want)
		}
	}
	p.follow("#scenario=b.feature:4:2")
	p.shows("h1", "✓again (round 2)")
	p.follow("#scenario=a.feature:12&step=1&tab=records")
	p.shows(`h1, .caveat, .span[aria-current="true"], .tab[aria-current="true"]`,
		"No scenario is at a.feature:12. This is the nearest.", "✓asks", "1", "Pi's records")
	p.do(chromedp.KeyEvent("j"))
	p.is(`location.hash.split("&digest=")[0]`, "#scenario=a.feature:13&step=2&tab=records&name=asks")
}
