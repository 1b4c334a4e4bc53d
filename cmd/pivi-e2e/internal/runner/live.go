package runner

import (
	"context"
	"errors"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/cucumber/godog"
	messages "github.com/cucumber/messages/go/v34"

	"pivi/internal/feature"
	"pivi/internal/toolchain"
	"pivi/report"
	"pivi/steps"
)

// Live is one scenario whose steps come as it is played. One goroutine drives it, and must call End.
type Live struct {
	play
	dictation *steps.Dictation
	finder    *toolchain.Finder
	progress  io.Writer
	releases  []func()
	// failure is that of a step, after which no other runs.
	failure error
}

// Begin installs what the steps of the plan's one scenario need, and builds its world. It plays none of them: they
// are to come through Step, as later ones do. When stepping ends, so does the step under way, but no install.
func (p Plan) Begin(ctx, stepping context.Context, dictation *steps.Dictation, finder *toolchain.Finder, progress io.Writer) (*Live, error) {
	p.Phrases = dictation.Registry
	release, err := p.InstallExtensions(ctx, nil, progress)
	if err == nil {
		err = p.InstallLanguageServer(ctx, progress)
	}
	l := &Live{dictation: dictation, finder: finder, progress: progress, releases: []func(){release}}
	if err == nil {
		source := p.Scenarios[0]
		source.Steps = nil
		l.play = play{Plan: &p, source: source, started: time.Now(), recorder: newRecorder(source, &godog.Scenario{})}
		l.outcome = &outcome{scenario: report.Scenario{Name: source.Name, Location: source.Location(), Tags: []string{}}}
		err = l.begin(stepping)
	}
	if err != nil {
		release()
		return nil, err
	}
	return l, nil
}

// Step plays the next step, and returns what it read.
func (l *Live) Step(ctx context.Context, step feature.Step) (value any, err error) {
	if err = l.provideFor(ctx, step); err == nil {
		value, err = l.dictation.Perform(l.state, step)
	}
	if err != nil {
		l.Fail(step, err)
		return nil, err
	}
	l.record(step)
	l.passed++
	l.recorder.stepPassed(l.world)
	return value, nil
}

// Fail ends the steps with one that failed.
func (l *Live) Fail(step feature.Step, err error) {
	l.record(step)
	l.failure = err
}

func (l *Live) record(step feature.Step) {
	l.source.Steps = append(l.source.Steps, step)
	pickled := &godog.Step{Argument: &messages.PickleStepArgument{DocString: &godog.DocString{Content: step.Doc}}}
	l.recorder.pickle.Steps = append(l.recorder.pickle.Steps, pickled)
}

// provideFor installs what a step needs and the world still lacks.
func (l *Live) provideFor(ctx context.Context, step feature.Step) error {
	if l.World.LanguageServer == "" && l.Phrases.NeedsLanguageServer(step.Text) {
		return errors.New("the server must be there from the start: give the option languageServer")
	}
	if needs := l.state.Needs(l.Phrases, step); needs != (toolchain.Needs{}) {
		tools, err := l.finder.Find(ctx, needs)
		if err == nil {
			err = l.world.AddTools(tools[0])
		}
		if err != nil {
			return err
		}
	}
	alone := *l.Plan
	alone.Scenarios = []*feature.Scenario{{File: l.source.File, Line: step.Line, Steps: []feature.Step{step}}}
	installed := l.world.Config().Tools.Installed
	if !slices.ContainsFunc(l.Phrases.Extensions(alone.Scenarios[0], l.World.Tools), func(source toolchain.Source) bool { return installed[source] == "" }) {
		return nil
	}
	release, err := alone.InstallExtensions(ctx, nil, l.progress)
	l.releases = append(l.releases, release)
	maps.Copy(installed, alone.World.Tools.Installed)
	return err
}

// End takes the world down, and asks the guards. If ctx has ended, the scenario was interrupted.
func (l *Live) End(ctx context.Context) *report.Result {
	l.end(ctx, l.failure)
	for _, release := range l.releases {
		release()
	}
	l.outcome.scenario.Trace = l.recorder.finish(l.world, l.outcome).Pack()
	result := &report.Result{
		Interrupted: ctx.Err() != nil, Versions: l.World.Tools.Versions, DurationMS: l.outcome.scenario.DurationMS,
		Scenarios: []report.Scenario{l.outcome.scenario}, Violations: l.outcome.violations,
	}
	result.Conclude()
	return result
}
