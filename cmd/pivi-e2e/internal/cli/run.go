package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"sync"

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
	plan, err := f.plan()
	if err != nil {
		return err
	}
	narrowed := len(paths) > 0 || len(f.goals) > 0 || f.tags != ""
	selection := f.selection(paths)
	var failures []report.Scenario
	if f.lastFailed {
		if failures, err = lastFailures(f.out); err != nil {
			return err
		}
		if len(paths) == 0 {
			paths = filesOf(failures)
		}
	}
	suite, err := feature.Load(paths)
	if err != nil {
		return err
	}
	tools := f.tools(ctx, stderr)
	if plan.Phrases, err = f.loadPhrases(ctx, tools); err != nil {
		return err
	}
	if err := checkPhrases(suite, plan.Phrases); err != nil {
		return err
	}
	for _, warning := range suite.Warnings {
		printError(stderr, fmt.Errorf("left out of the matrix: %w", warning))
	}
	if plan.Scenarios, err = suite.Choose(f.goals, f.tags); err != nil {
		return err
	}
	if f.lastFailed {
		if plan.Scenarios, err = failedAgain(plan.Scenarios, failures, narrowed, stderr); err != nil {
			return err
		}
	}
	if err := plan.LeaveOutKnownAgent(stdout); err != nil {
		return err
	}
	if err := prepare(f.out); err != nil {
		return err
	}
	if plan.World.Tools, err = tools(); err != nil {
		return err
	}
	if err := sandbox.Sweep(ctx, plan.World.Tools); err != nil {
		printError(stderr, fmt.Errorf("could not remove what an earlier run left: %w", err))
	}
	if err := plan.LearnUserCommands(ctx, stdout); err != nil {
		return err
	}

	plan.Goals = suite.Goals
	plan.Progress = report.NewConsole(stdout)
	f.takeShare(&plan)
	if err := plan.InstallLanguageServer(ctx, stderr); err != nil {
		return err
	}
	result := runner.Run(ctx, plan)
	for i := range result.Scenarios {
		result.Scenarios[i].Rerun = f.rerun(result.Scenarios[i].Location, i == 0)
	}
	result.Selection = selection
	directReruns(result, f.out)
	err = result.Save(f.out)
	plan.Progress.Print(result, f.out)
	return verdict(result, err)
}

// tools returns a function that finds the tools when it is first called.
func (f *runFlags) tools(ctx context.Context, stderr io.Writer) func() (toolchain.Tools, error) {
	return sync.OnceValues(func() (toolchain.Tools, error) {
		return toolchain.Resolve(ctx, toolchain.Options{Nvim: f.nvim, Pi: f.pi, Progress: stderr})
	})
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
