package report

import (
	"encoding/xml"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"pivi/test/rapidseed"
)

func TestMain(m *testing.M) { rapidseed.Main(m) }

func TestJUnitCountsViolationsAsFailures(t *testing.T) {
	result := Result{
		DurationMS: 2500,
		Scenarios: []Scenario{
			{Name: "row", Location: "a.feature:3", Status: Pass, DurationMS: 1200},
			{Name: "row", Location: "a.feature:4", Status: Fail, Error: "expected <x>\nseen: \x1b[2J"},
			{Name: "leaks", Location: "b.feature:2", Status: Pass, Round: 1, Rerun: "again"},
			{Name: "leaks", Location: "b.feature:2", Status: Skipped, Round: 2},
		},
		Violations: []Violation{{Guard: "leak", Location: "b.feature:2", Round: 1, Detail: "sleep"}},
	}
	got, err := result.junit()
	if err != nil {
		t.Fatal(err)
	}
	want := xml.Header + `<testsuites name="pivi-e2e" tests="4" failures="2" errors="0" skipped="1" time="2.500">
  <testsuite name="a.feature" tests="2" failures="1" errors="0" skipped="0" time="1.200">
    <testcase name="row" classname="a.feature" file="a.feature" line="3" time="1.200"></testcase>
    <testcase name="row (line 4)" classname="a.feature" file="a.feature" line="4" time="0.000">
      <failure type="step" message="expected &lt;x&gt;">FAILED: row (a.feature:4)&#xA;    expected &lt;x&gt;&#xA;    seen: \x1b[2J&#xA;</failure>
    </testcase>
  </testsuite>
  <testsuite name="b.feature" tests="2" failures="1" errors="0" skipped="1" time="0.000">
    <testcase name="leaks (round 1)" classname="b.feature" file="b.feature" line="2" time="0.000">
      <failure type="violation" message="leak guard: sleep">VIOLATION of the leak guard:&#xA;    sleep&#xA;  Rerun: again&#xA;</failure>
    </testcase>
    <testcase name="leaks (round 2)" classname="b.feature" file="b.feature" line="2" time="0.000">
      <skipped></skipped>
    </testcase>
  </testsuite>
</testsuites>
`
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Error(diff)
	}
}

func TestJUnitIsValidForAnyText(t *testing.T) {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"]]>", "</failure>", "<testcase/>", "&", `"`, "\x00", "\xff", "\uffff", ":"}))
	text := rapid.Map(rapid.SliceOfN(piece, 0, 4), func(pieces []string) string { return strings.Join(pieces, "") })
	rapid.Check(t, func(t *rapid.T) {
		draw := func() string { return text.Draw(t, "text") }
		scenario := Scenario{Name: draw(), Location: draw(), Status: Fail, Error: draw(), Rerun: draw(), Evidence: Evidence{Step: draw(), Screen: draw()}}
		scenario.Evidence.Clues = []Clue{{draw(), draw()}}
		result := Result{Scenarios: []Scenario{scenario}, Violations: []Violation{{Guard: draw(), Location: scenario.Location, Detail: draw()}}}
		data, err := result.junit()
		var read struct {
			Failures []string `xml:"testsuite>testcase>failure"`
		}
		if err != nil || xml.Unmarshal(data, &read) != nil || len(read.Failures) != 1 || !strings.Contains(read.Failures[0], "VIOLATION") {
			t.Fatalf("%v: %s", err, data)
		}
	})
}
