package runner

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/cucumber/godog"

	"pivi/guards"
	"pivi/harness"
	"pivi/harness/piwatch"
	"pivi/internal/feature"
	"pivi/internal/toolchain"
	"pivi/internal/trace"
	"pivi/report"
	"pivi/steps"
)

const (
	// waitsPerScenario is a scenario's deadline, in waits.
	waitsPerScenario = 12
	// terminalTag marks a scenario that runs through Neovim's own terminal UI.
	terminalTag = "@drive"
)

// play is one scenario on its way through godog's hooks. Its outcome is nil unless it is being played.
type play struct {
	*run
	// Plan is the first Pi's until a scenario begins.
	*Plan
	source  *feature.Scenario
	outcome *outcome
	started time.Time

	world  *harness.World
	state  *steps.Scenario
	cancel context.CancelFunc
	// passed counts the steps that have passed, so it is also the index of one that fails.
	passed   int
	recorder *recorder
}

func (p *play) bind(ctx context.Context, suite *godog.ScenarioContext) {
	p.Phrases.Bind(suite, func() *steps.Scenario { return p.state })
	suite.Before(func(own context.Context, pickle *godog.Scenario) (context.Context, error) {
		index, chosen := p.indexes[fmt.Sprintf("%s:%d", pickle.Uri, pickle.Location.Line)]
		if !chosen || ctx.Err() != nil {
			return own, godog.ErrSkip
		}
		p.outcome = &p.outcomes[index]
		p.Plan = p.outcome.plan
		p.source = p.outcome.source
		p.started = time.Now()
		// godog is given skeletons, since its parser is slow on a long doc string.
		for i, step := range p.source.Steps {
			if step.HasDoc {
				pickle.Steps[i].Argument.DocString.Content = step.Doc
			}
		}
		p.Progress.Started(p.outcome.scenario)
		p.recorder = newRecorder(p.source, pickle)
		return own, p.begin(ctx)
	})
	suite.StepContext().After(func(own context.Context, _ *godog.Step, status godog.StepResultStatus, _ error) (context.Context, error) {
		if status == godog.StepPassed {
			p.passed++
			p.recorder.stepPassed(p.world)
		}
		return own, nil
	})
	suite.After(func(own context.Context, _ *godog.Scenario, err error) (context.Context, error) {
		if p.outcome != nil {
			p.end(ctx, err)
			p.outcome.scenario.Trace = p.recorder.finish(p.world, p.outcome).Pack()
			p.Progress.Finished(p.outcome.scenario, p.outcome.violations)
			// godog keeps its steps to the end of the run, and through them this play.
			*p = play{run: p.run, Plan: p.Plan}
		}
		return own, nil
	})
}

// begin checks the steps and builds the world. It records its own failure, since godog rewords a hook's error.
func (p *play) begin(ctx context.Context) (err error) {
	for i, problem := range p.Phrases.Rehearse(p.source) {
		switch step := p.source.Steps[i]; {
		case problem == nil:
		case err == nil:
			p.blame(step)
			err = problem
		default:
			firstLine, _, _ := strings.Cut(problem.Error(), "\n")
			err = fmt.Errorf("%w\nAlso %s: %s%s\n  %s", err, p.source.File.At(step.Line), step.Keyword, step.Text, firstLine)
		}
	}
	if err != nil {
		return p.fail(err)
	}
	config := p.worldOf(p.source)
	// So a scenario is given the same alone as beside one that needs the editor.
	if !p.EditorForAll && p.needsOf(p.source).Neovim == toolchain.Unneeded {
		config.Tools.Nvim = ""
	}
	config.Terminal = slices.Contains(p.source.Tags, terminalTag)
	if p.world, err = harness.New(config); err != nil {
		return p.fail(err)
	}
	limit := waitsPerScenario * p.World.Timeout
	ctx, p.cancel = context.WithTimeoutCause(ctx, limit, fmt.Errorf("the scenario took more than %v; raise --timeout", limit))
	p.state = steps.NewScenario(ctx, p.world, steps.Options{
		FeatureDir: filepath.Dir(p.source.File.Path), UpdateSnapshots: p.UpdateSnapshots,
	})
	return nil
}

func (p *play) fail(err error) error {
	p.outcome.scenario.Status = report.Fail
	p.outcome.scenario.Error = err.Error()
	return err
}

func (p *play) blame(step feature.Step) {
	evidence := &p.outcome.scenario.Evidence
	evidence.Step = step.Keyword + step.Text
	evidence.StepLocation = p.source.File.At(step.Line)
}

// end takes the world down and asks the guards, however the steps went.
func (p *play) end(ctx context.Context, err error) {
	result := &p.outcome.scenario
	defer func() { result.DurationMS = time.Since(p.started).Milliseconds() }()
	if p.world == nil {
		return
	}
	defer p.cancel()
	if p.passed < len(p.source.Steps) {
		p.blame(p.source.Steps[p.passed])
		if err == nil {
			err = errors.New("the step did not run")
		}
	}
	if p.InjectsInto(*result) && ctx.Err() == nil {
		if failure := p.Inject.Inject(ctx, p.world); failure != nil {
			err = errors.Join(err, fmt.Errorf("could not inject the fault: %w", failure))
		}
	}
	p.recorder.stepsOver(p.world)
	if p.Observe != nil {
		p.Observe(ctx, p.source, p.world)
	}
	findings := p.world.Close(ctx, harness.Ending{Failed: err != nil, BeforeRemove: p.keep(err != nil)})
	for _, violation := range guards.Check(findings) {
		p.outcome.violations = append(p.outcome.violations, report.Violation{
			Guard: violation.Guard, Detail: violation.Detail, Scenario: result.Name, Location: result.Location, Round: result.Round, Pi: result.Pi,
			Step: p.recorder.stepAt(p.world.Timeline().ActionBefore(violation.At)),
		})
	}
	if err == nil && p.World.UserConfig {
		err = p.checkUserCommands()
	}
	if err != nil || len(p.outcome.violations) > 0 {
		result.Evidence.Clues = append(clues(findings.Clues), p.ripgrepClue(err)...)
		result.Evidence.PiStderr = endOfStderr(p.world.Pis().Said())
	}
	if err == nil {
		result.Status = report.Pass
		return
	}
	if ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	_ = p.fail(withBrokenExtension(err, p.world.Pis().Said()))
	result.Evidence.Screen = p.world.Screen().Text()
}

var loadFailure = regexp.MustCompile(`Failed to load extension "[^\n]*`)

// withBrokenExtension names the likely cause of a failure, which a step that watches the editor cannot see.
func withBrokenExtension(err error, pis []piwatch.Said) error {
	for _, pi := range pis {
		if cause := loadFailure.FindString(pi.Log); cause != "" && !strings.Contains(err.Error(), cause) {
			err = fmt.Errorf("%w\nPi did not start: %s", err, cause)
		}
	}
	return err
}

func endOfStderr(pis []piwatch.Said) string {
	var all strings.Builder
	for _, pi := range pis {
		all.WriteString(pi.EndOfLog())
	}
	return trace.Clip(all.String(), maxLongText)
}
