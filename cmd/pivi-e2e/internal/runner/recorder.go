package runner

import (
	"slices"
	"strings"
	"time"

	"github.com/cucumber/godog"

	"pivi/harness"
	"pivi/internal/feature"
	"pivi/internal/proc/procs"
	"pivi/internal/term/screen"
	"pivi/internal/trace"
	"pivi/report"
)

// recorder makes a scenario's trace. While the steps run it keeps only times and frames, which share their rows.
type recorder struct {
	source  *feature.Scenario
	pickle  *godog.Scenario
	started time.Time
	// passed has a moment for each step that passed; over is the moment that the steps ended, however they did.
	passed    []moment
	over      moment
	processes []procs.Process
}

type moment struct {
	at    time.Time
	frame screen.Frame
}

func now(world *harness.World) moment { return moment{time.Now(), world.Screen()} }

func newRecorder(source *feature.Scenario, pickle *godog.Scenario) *recorder {
	return &recorder{source: source, pickle: pickle, started: time.Now()}
}

func (r *recorder) stepPassed(world *harness.World) { r.passed = append(r.passed, now(world)) }

// stepsOver must come before the take-down, which ends the processes.
func (r *recorder) stepsOver(world *harness.World) {
	r.over = now(world)
	r.processes, _ = world.Sandbox().Programs.List() // The leak guard reports a list that cannot be had.
}

// stepAt returns the step, from 1, that was under way at a moment, or 0 if none was.
func (r *recorder) stepAt(at time.Time) int {
	if at.IsZero() {
		return 0
	}
	if during := slices.IndexFunc(r.passed, func(end moment) bool { return !at.After(end.at) }); during >= 0 {
		return during + 1
	}
	if len(r.passed) < len(r.source.Steps) {
		return len(r.passed) + 1
	}
	return 0
}

func (r *recorder) since(at time.Time) float64 {
	return float64(at.Sub(r.started).Round(100*time.Microsecond)) / float64(time.Millisecond)
}

// finish returns the trace. The world has been closed, or is nil if there never was one.
func (r *recorder) finish(world *harness.World, ended *outcome) *trace.Trace {
	t := &trace.Trace{}
	var last moment
	add := func(step trace.Step, status report.Status, until moment) {
		step.Status = string(status)
		step.Screen = -1
		if len(t.Steps) > 0 {
			step.Start = t.Steps[len(t.Steps)-1].End
		}
		step.End = max(step.Start, r.since(until.at))
		if len(until.frame.Rows) > 0 {
			if !sameLook(until.frame, last.frame) {
				t.Screens = append(t.Screens, trace.Screen{SVG: until.frame.SVG(), Text: until.frame.Text()})
			}
			step.Screen = len(t.Screens) - 1
			last = until
		}
		t.Steps = append(t.Steps, step)
	}
	for i, written := range r.source.Steps {
		step := trace.Step{
			Keyword: written.Keyword, Text: trace.Clip(written.Text, maxText),
			Argument: trace.Clip(argumentOf(r.pickle.Steps[i]), maxText), Location: r.source.File.At(written.Line),
		}
		switch {
		case i < len(r.passed):
			add(step, report.Pass, r.passed[i])
		case step.Location == ended.scenario.Evidence.StepLocation:
			add(step, report.Fail, r.over)
		default:
			add(step, report.Skipped, moment{})
		}
	}
	if world == nil {
		return t
	}
	guards := report.Pass
	if len(ended.violations) > 0 {
		guards = report.Fail
	}
	add(trace.Step{Text: "Take-down and guards"}, guards, now(world))
	t.Requests = r.requests(world.Model().Requests())
	t.Events = r.events(world.Timeline().Events())
	t.Records = r.records(world.Pis().Said())
	t.Stderr = stderrOf(world.Pis().Said())
	for _, process := range r.processes[:min(len(r.processes), maxProcesses)] {
		t.Processes = append(t.Processes, trace.Process{Pid: process.Pid, Parent: process.Parent, Command: trace.Clip(process.Command, maxText)})
	}
	return t
}

func sameLook(a, b screen.Frame) bool {
	return a.Default == b.Default && slices.EqualFunc(a.Rows, b.Rows, func(a, b []screen.Cell) bool {
		return slices.EqualFunc(a, b, func(a, b screen.Cell) bool { return a.Text == b.Text && a.Style == b.Style })
	})
}

func argumentOf(step *godog.Step) string {
	if step.Argument == nil {
		return ""
	}
	if doc := step.Argument.DocString; doc != nil {
		return doc.Content
	}
	var table strings.Builder
	for _, row := range step.Argument.DataTable.Rows {
		for _, cell := range row.Cells {
			table.WriteString("| " + cell.Value + " ")
		}
		table.WriteString("|\n")
	}
	return table.String()
}
