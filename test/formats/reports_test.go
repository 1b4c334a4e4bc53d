package formats_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"pivi/test/browsertest"
	"pivi/test/needs"
)

// Today's rerun commands end in a folder for their reports.
var rerunFolder = regexp.MustCompile(` --out \.pivi-e2e/rerun-1"`)

// traces unpacks the traces.json of a report. A scenario that did not run has "null".
func (s shell) traces(report string) (unpacked []string) {
	s.t.Helper()
	for _, packed := range decode[struct{ Traces [][]byte }](s.t, s.read(report+"/traces.json")).Traces {
		text := []byte("null")
		if packed != nil {
			reader, err := gzip.NewReader(bytes.NewReader(packed))
			must(s.t, err)
			text, err = io.ReadAll(reader)
			must(s.t, err)
		}
		unpacked = append(unpacked, string(text))
	}
	return unpacked
}

func (s shell) wantSameReport(old, now string) {
	s.t.Helper()
	report := rerunFolder.ReplaceAllString(s.read(now+"/report.json"), `"`)
	wantWhole(s.t, "report.json", decode[any](s.t, s.read(old+"/report.json")), decode[any](s.t, report))
	all := func(report string) any { return decode[any](s.t, "["+strings.Join(s.traces(report), ",")+"]") }
	wantWhole(s.t, "traces.json", all(old), all(now))
}

func TestShardsMergeToTheSameReport(t *testing.T) {
	s := shellInCopy(t, "8df8665/reports")
	s.run(1, "pivi-e2e", "matrix", "shard-2", "shard-1", "--out", "now")
	s.wantSameReport("merged", "now")
	wantTexts(t, s.run(2, "pivi-e2e", "matrix", "shard-1"), "shard 2/2 is missing")
}

func TestAnInterruptedRunOpensWhole(t *testing.T) {
	s := shellInCopy(t, "8df8665/reports")
	s.run(1, "pivi-e2e", "matrix", "interrupted", "--out", "now")
	s.wantSameReport("interrupted", "now")
}

func TestLastFailedFindsTheFailureAndTheViolation(t *testing.T) {
	needs.Pi(t)
	s := shellInCopy(t, "8df8665/reports")
	s.run(1, "pivi-e2e", "--last-failed", "--out", "merged", "--timeout", "1s")
	var names []string
	for _, scenario := range decode[struct{ Scenarios []struct{ Name string } }](t, s.read("merged/report.json")).Scenarios {
		names = append(names, scenario.Name)
	}
	if want := []string{"The screen lacks <b>größe</b>", "An error breaks a guard"}; !slices.Equal(names, want) {
		t.Errorf("it ran %q, want %q", names, want)
	}
}

// readScenario visits each step and each tab of the open scenario, opens every fold, and returns all that it saw.
const readScenario = `(async () => {
	let seen = "";
	for (const button of document.querySelectorAll("button.step, button.tab")) {
		button.click();
		for (let fold; (fold = document.querySelector("details:not([open])")); ) {
			await new Promise((opened) => { fold.addEventListener("toggle", opened); fold.open = true; });
		}
		const picture = document.querySelector(".screen img");
		seen += document.querySelector("main").textContent + (picture ? picture.alt + decodeURIComponent(picture.src) : "");
	}
	return seen;
})()`

// textsOf lists the strings of a trace. The page shows a status as a mark, and a step's location only beside a failure.
func textsOf(value any) (texts []string) {
	switch value := value.(type) {
	case map[string]any:
		delete(value, "status")
		delete(value, "location")
		for _, field := range value {
			texts = append(texts, textsOf(field)...)
		}
	case []any:
		for _, item := range value {
			texts = append(texts, textsOf(item)...)
		}
	case string:
		texts = append(texts, withoutSpace(value))
	}
	return texts
}

// withoutSpace hides that the page indents JSON anew.
func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }

func TestThePageShowsEveryTextOfTheTraces(t *testing.T) {
	t.Parallel()
	s := shellInCopy(t, "8df8665/reports")
	s.run(1, "pivi-e2e", "matrix", "merged", "--out", "now")
	report := decode[struct {
		Scenarios []struct {
			Location string
			Round    json.Number
		}
	}](t, s.read("merged/report.json"))
	browser := browsertest.Start(t)
	for i, trace := range s.traces("merged") {
		scenario := report.Scenarios[i]
		link := url.Values{"scenario": {fmt.Sprintf("%s:%s", scenario.Location, scenario.Round)}}
		browser.Open(t, filepath.Join(s.dir, "now", "index.html"), "#"+link.Encode())
		browser.Until(t, `document.querySelector("button.step")`)
		seen := browsertest.Run(t, browser, chromedp.Evaluate[string](readScenario, chromedp.EvalAwaitPromise))
		wantTexts(t, withoutSpace(seen), textsOf(decode[any](t, trace))...)
	}
}
