package runner

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cucumber/godog"
	"github.com/google/go-cmp/cmp"

	"pivi/harness"
	"pivi/harness/piwatch"
	"pivi/internal/feature"
	"pivi/internal/pi/model"
	"pivi/internal/trace"
	"pivi/report"
	"pivi/test/needs"
	"pivi/test/worldtest"
)

// traceOf plays one scenario against the real Neovim and Pi.
func traceOf(t *testing.T, steps string) (recorded trace.Trace) {
	t.Helper()
	suite := loaded(t, "Feature: F\nScenario: S\n"+steps)
	result := Run(t.Context(), Plan{
		Scenarios: suite.Scenarios, Jobs: 1, Repeat: 1, Progress: report.NewConsole(io.Discard),
		World: harness.Config{Tools: needs.Pi(t), Timeout: time.Minute},
	})
	unzipped, err := gzip.NewReader(bytes.NewReader(result.Scenarios[0].Trace))
	if err != nil {
		t.Fatal(err)
	}
	if err := json.NewDecoder(unzipped).Decode(&recorded); err != nil {
		t.Fatal(err)
	}
	return recorded
}

func statuses(recorded trace.Trace) (all []string) {
	for _, step := range recorded.Steps {
		all = append(all, fmt.Sprint(step.Status, " ", step.Screen))
	}
	return all
}

func TestTraceHasEachStepsScreen(t *testing.T) {
	recorded := traceOf(t, `
		Given a file "a.txt" containing:
			"""
			apples
			"""
		When I run ":edit a.txt"
		Then the screen shows "apples"
		And the screen does not show "apples"
		And I press "x"`)
	last := len(recorded.Screens) - 1
	want := []string{"pass -1", "pass 0", fmt.Sprint("pass ", last), fmt.Sprint("fail ", last), "skipped -1", fmt.Sprint("pass ", last)}
	if diff := cmp.Diff(want, statuses(recorded)); diff != "" {
		t.Fatal(diff)
	}
	if recorded.Steps[0].Argument != "apples" || !strings.Contains(recorded.Screens[last].SVG, ">apples<") {
		t.Errorf("argument %q, screen %s", recorded.Steps[0].Argument, recorded.Screens[last].SVG)
	}
	if !slices.ContainsFunc(recorded.Processes, func(p trace.Process) bool { return strings.Contains(p.Command, "nvim") }) {
		t.Errorf("processes: %v", recorded.Processes)
	}
}

func TestTraceHasEachDismissedPromptWithItsScreen(t *testing.T) {
	recorded := traceOf(t, `
		When I run ":echo 'one' | echo 'two' .. 'fold'"
		And I run ":echo 'one' | echo 'three' .. 'fold'"`)
	prompts := slices.DeleteFunc(recorded.Events, func(event trace.Entry) bool { return event.Summary != "dismissed a hit-enter prompt" })
	if len(prompts) != 2 || !strings.Contains(prompts[0].Parts[0].Text, "twofold") || !strings.Contains(prompts[1].Parts[0].Text, "threefold") {
		t.Errorf("prompts: %v", prompts)
	}
}

func TestTraceJoinsPisDeltasAndBlamesTheTakeDownForAViolation(t *testing.T) {
	answer := strings.Repeat(`a word, _delta, `, 40) + "end"
	recorded := traceOf(t, `
		Given the model replies "`+answer+`"
		And the model replies "Unused."
		When Pi is prompted with "Hello"`)
	if diff := cmp.Diff([]string{"pass -1", "pass -1", "pass -1", "fail -1"}, statuses(recorded)); diff != "" {
		t.Fatal(diff)
	}
	deltas := slices.DeleteFunc(recorded.Records, func(entry trace.Entry) bool { return !strings.Contains(entry.Title, "text_delta") })
	if len(deltas) != 1 || deltas[0].Parts[0].Text != answer || strings.HasSuffix(deltas[0].Title, "×1") {
		t.Errorf("deltas: %+v", deltas)
	}
	if diff := cmp.Diff([]trace.Part{{Label: "user", Text: "Hello"}, {Label: "reply", Text: answer}}, recorded.Requests[0].Parts[2:]); diff != "" {
		t.Error(diff)
	}
}

func TestEntriesAreBoundedAndKeepBothEnds(t *testing.T) {
	huge := "start" + strings.Repeat("é", 1<<20) + "end"
	r := &recorder{}
	request := model.Request{System: huge, Prompt: huge, Reply: &model.Reply{Text: huge}, Messages: slices.Repeat([]model.Message{{Text: huge}}, 20000)}
	request.Messages[19999].Text = "newest"
	requests := r.requests(slices.Repeat([]model.Request{request}, 1000))
	delta := piwatch.Record{Type: "message_update", Line: []byte(`{"assistantMessageEvent":{"type":"text_delta","delta":"0123456789"}}`)}
	bursts := burstsOf(1, append(slices.Repeat([]piwatch.Record{delta}, 200000), piwatch.Record{Type: "message_end", Line: []byte(huge)}))
	if len(bursts) != 2 {
		t.Fatalf("%d bursts", len(bursts))
	}
	data, err := json.Marshal(append(requests, r.burstEntry(bursts[0]), r.burstEntry(bursts[1])))
	if err != nil || len(data) > 4<<20 {
		t.Errorf("%d bytes, %v", len(data), err)
	}
	for _, want := range []string{"[970 left out]", "[19976 left out]", "newest", "starté", "éend", "text_delta ×200000", "[199590 deltas left out]"} {
		if !bytes.Contains(data, []byte(want)) {
			t.Errorf("no %q", want)
		}
	}
}

// BenchmarkTrace gives all the work of a trace as a share of the time that its scenario takes without it.
func BenchmarkTrace(b *testing.B) {
	const steps = 8
	source := &feature.Scenario{File: &feature.File{}, Steps: make([]feature.Step, steps)}
	pickle := &godog.Scenario{Steps: slices.Repeat([]*godog.Step{{}}, steps)}
	var tracing time.Duration
	timed := func(work func()) {
		started := time.Now()
		work()
		tracing += time.Since(started)
	}
	for b.Loop() {
		w := worldtest.New(b, harness.Config{})
		r := newRecorder(source, pickle)
		w.Reply(harness.Reply{Text: "It opens at six."})
		w.Turn("When does the harbour open?")
		for i := range steps {
			w.Eval(`vim.fn.setline(... + 1, "one more line of text"); vim.cmd.redraw()`, i)
			timed(func() { r.stepPassed(w.World) })
		}
		timed(func() { r.stepsOver(w.World) })
		w.End()
		timed(func() { r.finish(w.World, &outcome{}).Pack() })
	}
	b.ReportMetric(100*float64(tracing)/float64(b.Elapsed()-tracing), "%-of-scenario")
}
