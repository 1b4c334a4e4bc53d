// Package runner plays chosen scenarios through godog, each in a world of its own, and records the result.
package runner

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/cucumber/godog"

	"pivi/guards"
	"pivi/harness"
	"pivi/internal/feature"
	"pivi/internal/toolchain"
	"pivi/report"
	"pivi/steps"
)

// Plan is a run, with all its input checked.
type Plan struct {
	Scenarios []*feature.Scenario
	Goals     []feature.Goal
	World     harness.Config
	Phrases   steps.Registry
	Jobs      int
	// Inject, if set, causes its fault in the first round of the first scenario.
	Inject          guards.Guard
	UpdateSnapshots bool
	Progress        *report.Console
	// Repeat is how many times each scenario is played, at least once.
	Repeat int
	// KeepIn, if set, is the folder for copies of failed sandboxes.
	KeepIn string
	// EditorForAll gives the world's Neovim also to the scenarios that show no need of it.
	EditorForAll bool
	// Observe, if set, is shown each world once its steps are over, on any goroutine.
	Observe func(context.Context, *feature.Scenario, *harness.World)
	// Shard, if set, says what Scenarios is a share of.
	Shard *report.Shard

	// userCommands must be among those that a scenario's Pis list.
	userCommands []string
	// forEveryPi are the sources of World.Extensions, and together is where a scenario's packages lie side by side.
	forEveryPi []toolchain.Source
	together   map[*feature.Scenario]map[toolchain.Source]string
}

// InjectsInto reports whether this is the playing of a scenario that gets the fault. Each Pi has one.
func (p *Plan) InjectsInto(played report.Scenario) bool {
	return p.Inject != nil && played.Round <= 1 && played.Location == p.Scenarios[0].Location()
}

// run is a Plan under way.
type run struct {
	// outcomes is in the order of Scenarios, Pi after Pi and round after round. indexes finds a place in it by godog's location.
	outcomes []outcome
	indexes  map[string]int
	files    []godog.Feature
}

type outcome struct {
	plan       *Plan
	source     *feature.Scenario
	scenario   report.Scenario
	violations []report.Violation
}

// add lines up a plan's scenarios. round and pi are zero in a run that has only one.
func (r *run) add(plan *Plan, round int, pi string) {
	// To godog, each round and each Pi has files of its own.
	folder := len(r.outcomes)
	for i, scenario := range plan.Scenarios {
		file := fmt.Sprintf("%d/%s", folder, scenario.File.Path)
		r.indexes[fmt.Sprintf("%s:%d", file, scenario.Line)] = len(r.outcomes)
		r.outcomes = append(r.outcomes, outcome{plan: plan, source: scenario, scenario: report.Scenario{
			Name: scenario.Name, Location: scenario.Location(), Tags: scenario.Tags, Goals: scenario.Goals, Status: report.Skipped,
			Round: round, Pi: pi,
		}})
		if i == 0 || file != r.files[len(r.files)-1].Name {
			r.files = append(r.files, godog.Feature{Name: file, Contents: scenario.File.Skeleton})
		}
	}
}

// Run plays the plan. When ctx ends, the scenarios under way are taken down and the rest are skipped.
func Run(ctx context.Context, plan Plan) *report.Result { return OnPis{plan}.Run(ctx) }

// Run is that of one plan, with the jobs shared among the Pis.
//
// godog's status is ignored, since it is 0 for several kinds of failure. A scenario counts as
// skipped until its own steps have been seen to pass, and a skipped scenario fails the run.
func (plans OnPis) Run(ctx context.Context) *report.Result {
	started := time.Now()
	plan := &plans[0]
	r := &run{indexes: map[string]int{}}
	for round := range plan.Repeat {
		if plan.Repeat > 1 {
			round++
		}
		for i := range plans {
			r.add(&plans[i], round, plans.nameOf(i))
		}
	}
	endProgress := plan.Progress.Begin(len(r.outcomes))
	suite := godog.TestSuite{
		ScenarioInitializer: func(suite *godog.ScenarioContext) { (&play{run: r, Plan: plan}).bind(ctx, suite) },
		Options: &godog.Options{
			FeatureContents: r.files, Strict: true, Concurrency: min(plan.Jobs, len(r.outcomes)),
			Format: silentFormat, Output: io.Discard,
		},
	}
	// Given no files, godog would look for some.
	if len(r.files) > 0 {
		suite.Run()
	}
	endProgress()

	result := &report.Result{
		Interrupted: ctx.Err() != nil, Versions: plans.versions(), DurationMS: time.Since(started).Milliseconds(),
		Shard: plan.Shard, Pis: plans.names(),
	}
	for _, goal := range plan.Goals {
		result.Goals = append(result.Goals, report.Goal{Number: goal.Number, Title: goal.Title, Boundary: goal.Boundary, Total: goal.Scenarios})
	}
	for _, outcome := range r.outcomes {
		result.Scenarios = append(result.Scenarios, outcome.scenario)
		result.Violations = append(result.Violations, outcome.violations...)
	}
	result.Conclude()
	return result
}

const silentFormat = "silent"

// silent is godog's formatter that prints nothing until its summary, without the summary.
type silent struct{ *godog.BaseFmt }

func (silent) Summary() {}

func init() {
	godog.Format(silentFormat, "Prints nothing.", func(suite string, out io.Writer) godog.Formatter {
		return silent{godog.NewBaseFmt(suite, out)}
	})
}
