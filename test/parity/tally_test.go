package parity

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"text/tabwriter"

	"pivi/internal/feature"
)

const leastPercent = 95

type failure struct {
	step, text string
	// guarded means that a guard was violated.
	guarded bool
}

// outcome has the failures of one example's scenarios, in words.
type outcome struct {
	inTerminal, inPivi []string
	// surprises are the ways in which an example that is known to differ did not do just that.
	surprises []string
}

// outcomes are by example.
type outcomes map[string]outcome

func tally(scenarios []*feature.Scenario, inTerminal, inPivi map[string]failure) outcomes {
	results := outcomes{}
	for _, scenario := range scenarios {
		name := exampleOf(scenario)
		result := results[name]
		describe := func(place string, failed failure) string {
			return fmt.Sprintf("%s: %s: in %s: %s\n%s", scenario.Location(), scenario.Name, place, failed.step, failed.text)
		}
		if failed, found := inTerminal[scenario.Location()]; found {
			result.inTerminal = append(result.inTerminal, describe("the terminal", failed))
		}
		failed, found := inPivi[scenario.Location()]
		if found {
			result.inPivi = append(result.inPivi, describe("pivi", failed))
		}
		switch {
		case knownToDiffer[name] == "":
		case !found:
			result.surprises = append(result.surprises, scenario.Location()+" passes in pivi, though "+name+" is listed in knownToDiffer")
		case failed.guarded || !strings.HasSuffix(failed.step, scenario.Steps[len(scenario.Steps)-1].Text):
			result.surprises = append(result.surprises, describe("pivi, where only its last step may fail", failed))
		}
		results[name] = result
	}
	return results
}

func (o outcomes) agreeing() (count int) {
	for _, result := range o {
		if len(result.inTerminal)+len(result.inPivi) == 0 {
			count++
		}
	}
	return count
}

// problems holds a whole run to the share. A sample has no share to speak of, so it may have no new difference.
func (o outcomes) problems(whole bool) (problems []string) {
	tooFew := whole && 100*o.agreeing() < leastPercent*len(o)
	for _, name := range slices.Sorted(maps.Keys(o)) {
		problems = slices.Concat(problems, o[name].inTerminal, o[name].surprises)
		if knownToDiffer[name] == "" && (tooFew || !whole) {
			problems = append(problems, o[name].inPivi...)
		}
	}
	if tooFew {
		problems = append(problems, fmt.Sprintf("under %d%% of the examples agree", leastPercent))
	}
	return problems
}

func (o outcomes) table() string {
	verdict := func(failures []string) string {
		if len(failures) > 0 {
			return "FAIL"
		}
		return "pass"
	}
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(columns, "Example\tTerminal\tpivi\tNote")
	for _, name := range slices.Sorted(maps.Keys(o)) {
		fmt.Fprintf(columns, "%s\t%s\t%s\t%s\n", name, verdict(o[name].inTerminal), verdict(o[name].inPivi), knownToDiffer[name])
	}
	for _, name := range slices.Sorted(maps.Keys(needNetwork)) {
		fmt.Fprintf(columns, "%s\t-\t-\t%s\n", name, needNetwork[name])
	}
	_ = columns.Flush() // A Builder takes everything.
	fmt.Fprintf(&text, "\n%d of %d examples agree: %.1f%%\n", o.agreeing(), len(o), 100*float64(o.agreeing())/float64(len(o)))
	return text.String()
}

func TestTheVerdict(t *testing.T) {
	// With one that is known to differ, 40 leave room for one more.
	var scenarios []*feature.Scenario
	for line := range 40 {
		name := fmt.Sprint("example-", line)
		if line == 0 {
			name = "modal-editor"
		}
		steps := []feature.Step{{Text: `Pi has its example extension "` + name + `"`}, {Text: "it shows"}}
		scenarios = append(scenarios, &feature.Scenario{File: &feature.File{Path: "f"}, Line: line, Steps: steps})
	}
	type failures = map[string]failure
	last := failure{step: "Then it shows"}
	for name, each := range map[string]struct {
		inTerminal, inPivi failures
		whole              bool
		want               string
	}{
		"only the known difference":      {inPivi: failures{"f:0": last}},
		"exactly the least share":        {inPivi: failures{"f:0": last, "f:1": last}, whole: true},
		"under the least share":          {inPivi: failures{"f:0": last, "f:1": last, "f:2": last}, whole: true, want: "under 95%"},
		"a new difference in the sample": {inPivi: failures{"f:0": last, "f:1": last}, want: "f:1: : in pivi"},
		"a failure in the terminal":      {inTerminal: failures{"f:1": last}, inPivi: failures{"f:0": last}, whole: true, want: "in the terminal"},
		"a known difference has gone":    {whole: true, want: "passes in pivi"},
		"it fails too early":             {inPivi: failures{"f:0": {step: "When Pi starts"}}, want: "only its last step"},
		"it also violates a guard":       {inPivi: failures{"f:0": {step: last.step, guarded: true}}, want: "only its last step"},
	} {
		got := strings.Join(tally(scenarios, each.inTerminal, each.inPivi).problems(each.whole), "\n")
		if (got == "") != (each.want == "") || !strings.Contains(got, each.want) {
			t.Errorf("%s: got %q, want %q", name, got, each.want)
		}
	}
}
