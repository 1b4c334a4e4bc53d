package feature

import (
	"bytes"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"
	"pgregory.net/rapid"
)

func parseSkeleton(file *File) ([]*messages.Pickle, error) {
	newID := (&messages.Incrementing{}).NewId
	document, err := gherkin.ParseGherkinDocument(bytes.NewReader(file.Skeleton), newID)
	if err != nil {
		return nil, err
	}
	return gherkin.Pickles(*document, file.Path, newID), nil
}

func TestDocStringsKeepTheirTextAndTheSkeletonItsLines(t *testing.T) {
	project(t, nil)
	rapid.Check(t, func(r *rapid.T) {
		margin := rapid.SampledFrom([]string{"", "    ", "\t\t", " \t"}).Draw(r, "margin")
		delimiter := rapid.SampledFrom([]string{`"""`, "```"}).Draw(r, "delimiter")
		lines := rapid.SliceOf(rapid.SampledFrom([]string{"", "a <n>", "\tb", "  # c", "Scenario: d", "@e", "| f |"})).Draw(r, "lines")
		step := "Given a:\n" + margin + strings.Join(slices.Concat([]string{delimiter + "json"}, lines, []string{delimiter}), "\n"+margin)
		text := "Feature: f\nScenario: one\n" + step + "\nExamples:\n| n |\n| 1 |\nScenario: two\n" + step
		if err := os.WriteFile("a.feature", []byte(text), 0o644); err != nil {
			r.Fatal(err)
		}
		file, err := parse("a.feature")
		if err != nil {
			r.Fatal(err)
		}
		pickles, err := parseSkeleton(file)
		if err != nil {
			r.Fatal(err)
		}
		doc := strings.Join(lines, "\n")
		for i, want := range []string{strings.ReplaceAll(doc, "<n>", "1"), doc} {
			if got := file.Scenarios[i]; got.Steps[0].Doc != want || got.Line != int(pickles[i].Location.Line) {
				r.Fatalf("got %q at line %d, want %q at line %d", got.Steps[0].Doc, got.Line, want, pickles[i].Location.Line)
			}
		}
	})
}

func TestALongDocStringIsNotCopiedForEachLine(t *testing.T) {
	allocated := func(lines int) uint64 {
		project(t, map[string]string{
			"a.feature": "Feature: f\nScenario: s\nGiven a:\n```\n" + strings.Repeat("a line of a long answer\n", lines) + "```\n",
		})
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		if _, err := parseSkeleton(load(t, "a.feature").files[0]); err != nil {
			t.Fatal(err)
		}
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	if short, long := allocated(500), allocated(5000); long > 20*short {
		t.Errorf("ten times the lines took %d times the memory", long/short)
	}
}
