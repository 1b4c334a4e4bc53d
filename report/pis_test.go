package report

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const otherPi = "2.0.0 (<a|b>)"

// runOnTwoPis has a scenario that fails on both, one that fails on the second, one that leaks on the first, and one that passes.
func runOnTwoPis() Result {
	result := Result{
		Pis: []string{"1.0.0", otherPi}, Goals: []Goal{{Number: 1, Title: "Calm", Total: 2}},
		Violations: []Violation{{Guard: "leak", Scenario: "leaks", Location: "b.feature:1", Pi: "1.0.0", Detail: "sleep 9"}},
	}
	for pi, status := range []Status{Pass, Fail} {
		for _, scenario := range []Scenario{
			{Name: "broken", Location: "a.feature:1", Status: Fail},
			{Name: "differs", Location: "a.feature:5", Status: status},
			{Name: "leaks", Location: "b.feature:1", Goals: []int{1}, Status: Pass},
			{Name: "passes", Location: "b.feature:5", Goals: []int{1}, Status: Pass},
		} {
			scenario.Pi = result.Pis[pi]
			result.Scenarios = append(result.Scenarios, scenario)
		}
	}
	result.Conclude()
	return result
}

func TestEachViewComparesThePis(t *testing.T) {
	result := runOnTwoPis()
	dir := savedIn(t, result)
	read := func(name string) string {
		data, _ := os.ReadFile(filepath.Join(dir, name))
		return string(data)
	}
	for text, parts := range map[string][]string{
		result.terminal(): {
			"  Pi 1.0.0  Pi 2.0.0 (<a|b>)  Scenario  Location\n  pass      fail              differs   a.feature:5\n  fail      pass              leaks     b.feature:1\n\n",
			"FAILED: differs (a.feature:5, Pi 2.0.0 (<a|b>))\n  Passes on Pi: 1.0.0\n", "FAILED: broken (a.feature:1, Pi 1.0.0)\n\n",
			"1/2        fail, 1/2 passed  pass 2/2", "a.feature  fail, 1/2 passed  fail, 0/2 passed\n", "4 scenarios on each of 2 Pis (4 passed, 4 failed",
		},
		read(matrixFile): {`| Pi 1.0.0 | Pi 2.0.0 (\<a\|b\>) | Scenario |`, "| pass | fail | differs |", "| fail, 1/2 passed | pass 2/2 |", "- differs", "- broken"},
		read(junitFile):  {`name="differs (Pi 1.0.0)"`, `name="differs (Pi 2.0.0 (&lt;a|b&gt;))"`, "Passes on Pi: 1.0.0"},
	} {
		rest := text
		for _, part := range parts {
			var found bool
			if _, rest, found = strings.Cut(rest, part); !found {
				t.Fatalf("%q is missing or out of order in:\n%s", part, text)
			}
		}
	}
}

func TestAScenarioPassesOnAPiOnlyInEveryRound(t *testing.T) {
	result := Result{Pis: []string{"a", "b", "c"}}
	for pi, rounds := range [][]Status{{Fail, Pass}, {Pass, Pass}, {Pass, Skipped}} {
		for round, status := range rounds {
			result.Scenarios = append(result.Scenarios, Scenario{Location: "a:1", Round: round + 1, Pi: result.Pis[pi], Status: status})
		}
	}
	result.Conclude()
	if diff := cmp.Diff([]Difference{{Location: "a:1", PassesOn: []string{"b"}, FailsOn: []string{"a"}}}, result.Differences); diff != "" {
		t.Error(diff)
	}
}

func TestShardsMergeThoughOnlySomeHadTheEditor(t *testing.T) {
	shard := func(index int, nvim string) string {
		versions := map[string]string{"pi": "1", "nvim": nvim}
		if nvim == "" {
			delete(versions, "nvim")
		}
		return savedIn(t, Result{Versions: versions, Shard: &Shard{Index: index, Count: 3}})
	}
	if whole, err := Merge([]string{shard(1, ""), shard(2, "0.12"), shard(3, "")}); err != nil || whole.Versions["nvim"] != "0.12" {
		t.Errorf("got %+v (%v)", whole, err)
	}
	if _, err := Merge([]string{shard(1, ""), shard(2, "0.12"), shard(3, "0.11")}); err == nil || !strings.Contains(err.Error(), "nvim 0.12") {
		t.Errorf("two Neovims gave %v", err)
	}
}

func pisHaveColumns(p pageTest) {
	p.open(runOnTwoPis(), "")
	p.shows("h2", differencesTitle, "Failures", "Goals", "Features")
	p.shows("section:first-of-type .row", "Pi 1.0.0Pi "+otherPi, "leaksb.feature:1✕✓", "differsa.feature:5✓✕")
	p.shows("summary .pi", "✕1/2", "✓2/2", "✕1/2", "✕0/2")
	p.leave(script(`document.querySelectorAll("a.pi")[1].click()`))
	p.shows("h1", "✓leaks (Pi "+otherPi+")")
	p.shows(".caveat")
	p.leave(script(`document.querySelector(".on-pis a").click()`))
	p.shows("h1", "✕leaks (Pi 1.0.0)")
	p.open(runOnTwoPis(), "#scenario=a.feature:5&pi=3.0.0")
	p.shows(".caveat", "This report has no Pi 3.0.0.")
}
