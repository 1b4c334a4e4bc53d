package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"pivi/cmd/pivi-e2e/internal/runner"
	"pivi/harness/sandbox"
	"pivi/internal/feature"
	"pivi/internal/toolchain"
	"pivi/report"
)

func runCommand(name string) *cobra.Command {
	var flags runFlags
	command := &cobra.Command{
		Use:   name + " [PATH[:LINE]...]",
		Short: "Run the features (the default command)",
		Args:  refuseMistypedCommand, SuggestionsMinimumDistance: 2,
		RunE: func(command *cobra.Command, paths []string) error {
			return flags.run(command.Context(), paths, command.OutOrStdout(), command.ErrOrStderr())
		},
	}
	flags.declare(command)
	return command
}

// refuseMistypedCommand catches a first word that is no path, and is nearly a command.
func refuseMistypedCommand(command *cobra.Command, paths []string) error {
	if len(paths) == 0 || paths[0] == "" {
		return nil
	}
	near := command.SuggestionsFor(paths[0])
	if _, err := os.Stat(paths[0]); err == nil || len(near) == 0 {
		return nil
	}
	return fmt.Errorf("%s does not exist, and is no command; did you mean `%s %s`?", paths[0], program(), near[0])
}

// run checks all its input before it looks for tools, which may mean a download. Only a file of steps
// needs them sooner. Bad input leaves the last run's reports as they are.
func (f *runFlags) run(ctx context.Context, paths []string, stdout, stderr io.Writer) error {
	r := f.invocation(paths, stdout, stderr)
	if f.watches {
		return r.watch(ctx)
	}
	plan, err := r.choose(ctx)
	if err == nil {
		_, err = r.play(ctx, plan, f.selection(paths))
	}
	return err
}

// invocation is one command line that runs scenarios.
type invocation struct {
	*runFlags
	paths          []string
	finder         *toolchain.Finder
	stdout, stderr io.Writer
	// explain, if set, gives what is printed in place of the failures.
	explain func(*report.Result) string
}

func (f *runFlags) invocation(paths []string, stdout, stderr io.Writer) invocation {
	return invocation{runFlags: f, paths: paths, finder: f.newFinder(stderr), stdout: stdout, stderr: stderr}
}

// findPis returns the tools of each chosen Pi. It installs no editor.
func (r invocation) findPis(ctx context.Context) ([]toolchain.Tools, error) {
	return r.finder.Find(ctx, toolchain.Needs{})
}

// choose reads the features as they are now, and returns a plan that still lacks tools.
func (r invocation) choose(ctx context.Context) (plan runner.Plan, err error) {
	if plan, err = r.plan(); err != nil {
		return plan, err
	}
	paths := r.paths
	var failures []report.Scenario
	if r.lastFailed {
		if failures, err = lastFailures(r.out); err != nil {
			return plan, err
		}
		if len(r.pis) == 0 && failures[0].Pi != "" {
			printError(r.stderr, fmt.Errorf("--last-failed: the last run had several Pis, and this has one; for a failure on Pi %s, give --pi again", failures[0].Pi))
		}
		if len(paths) == 0 {
			paths = filesOf(failures)
		}
	}
	suite, err := feature.Load(paths)
	if err != nil {
		return plan, err
	}
	plan.Goals = suite.Goals
	if plan.Phrases, err = r.loadPhrases(ctx, r.finder); err != nil {
		return plan, err
	}
	if err := checkPhrases(suite, plan.Phrases); err != nil {
		return plan, err
	}
	for _, warning := range suite.Warnings {
		printError(r.stderr, fmt.Errorf("left out of the matrix: %w", warning))
	}
	if plan.Scenarios, err = suite.Choose(r.goals, r.tags); err != nil {
		return plan, lastingError{err}
	}
	if plan.Scenarios, err = feature.Named(plan.Scenarios, r.names); err != nil {
		return plan, lastingError{err}
	}
	if r.lastFailed {
		narrowed := len(r.paths)+len(r.goals)+len(r.names) > 0 || r.tags != ""
		if plan.Scenarios, err = failedAgain(plan.Scenarios, failures, narrowed, r.stderr); err != nil {
			return plan, err
		}
	}
	err = plan.LeaveOutKnownAgent(r.stdout)
	return plan, err
}

// play installs what a plan needs, runs it on each chosen Pi and reports. The result is nil if the run could not start.
func (r invocation) play(ctx context.Context, plan runner.Plan, selection string) (result *report.Result, err error) {
	if err := r.finder.CheckPis(ctx); err != nil {
		return nil, err
	}
	if err := prepare(r.out); err != nil {
		return nil, err
	}
	r.takeShare(&plan)
	pis, err := r.finder.Find(ctx, plan.Needs())
	if err != nil {
		return nil, err
	}
	if plan.Shard != nil {
		plan.Shard.Total *= len(pis)
	}
	if err := sandbox.Sweep(ctx, pis[0]); err != nil {
		printError(r.stderr, fmt.Errorf("could not remove what an earlier run left: %w", err))
	}
	forEveryPi, err := r.extensionSources()
	if err != nil {
		return nil, err
	}
	if err := plan.InstallLanguageServer(ctx, r.stderr); err != nil {
		return nil, err
	}
	plan.Progress = report.NewConsole(r.stdout)
	plans := plan.On(pis)
	release, err := plans.InstallExtensions(ctx, forEveryPi, r.stderr)
	defer release()
	if err != nil {
		return nil, err
	}
	if err := plans.LearnUserCommands(ctx, r.stdout); err != nil {
		return nil, err
	}

	result = plans.Run(ctx)
	for i, scenario := range result.Scenarios {
		pi := pis[max(0, slices.Index(result.Pis, scenario.Pi))]
		result.Scenarios[i].Rerun = r.rerun(scenario.Location, pi, plan.InjectsInto(scenario))
	}
	result.Selection = selection
	directReruns(result, r.out)
	err = result.Save(r.out)
	if r.explain != nil {
		plan.Progress.PrintExplained(result, r.out, r.explain(result))
	} else {
		plan.Progress.Print(result, r.out)
	}
	return result, verdict(result, err)
}

func (f *runFlags) newFinder(progress io.Writer) *toolchain.Finder {
	return toolchain.NewFinder(toolchain.Options{Nvim: f.nvim, Pis: f.pis, Progress: progress})
}

func prepare(out string) error {
	if err := report.Prepare(out); err != nil {
		return fmt.Errorf("--out must name a folder that can be written: %w", err)
	}
	return nil
}

// verdict ends a command that has a result, and has tried to save it.
func verdict(result *report.Result, saveErr error) error {
	if saveErr != nil {
		return fmt.Errorf("could not write the reports; name another folder with --out: %w", saveErr)
	}
	if result.Verdict != report.Pass {
		return errFailed
	}
	return nil
}
