package e2ecli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"pivi/harness"
	"pivi/internal/feature"
	"pivi/internal/runner"
	"pivi/internal/toolchain"
	"pivi/report"
)

func runCommand(name string) *cobra.Command {
	var flags runFlags
	command := &cobra.Command{
		Use:   name + " [PATH[:LINE]...]",
		Short: "Run the features (the default command)",
		Args:  cobra.ArbitraryArgs,
		RunE: func(command *cobra.Command, paths []string) error {
			return flags.run(command.Context(), paths, command.OutOrStdout(), command.ErrOrStderr())
		},
	}
	flags.declare(command)
	return command
}

// run checks all its input before it looks for tools, which may mean a download.
func (f *runFlags) run(ctx context.Context, paths []string, stdout, stderr io.Writer) error {
	plan, err := f.plan()
	if err != nil {
		return err
	}
	suite, err := feature.Load(paths)
	if err != nil {
		return err
	}
	if err := checkPhrases(suite, plan.Phrases); err != nil {
		return err
	}
	for _, warning := range suite.Warnings {
		complain(stderr, fmt.Errorf("left out of the matrix: %w", warning))
	}
	if plan.Scenarios, err = suite.Choose(f.goals, f.tags); err != nil {
		return err
	}
	if err := report.Prepare(f.out); err != nil {
		return fmt.Errorf("--out must name a folder that can be written: %w", err)
	}
	if plan.World.Tools, err = toolchain.Resolve(ctx, toolchain.Options{Nvim: f.nvim, Pi: f.pi, Progress: stderr}); err != nil {
		return err
	}
	if len(f.steps) > 0 {
		if plan.Phrases, err = f.phrasebook(ctx, plan.World.Tools); err != nil {
			return err
		}
		if err := checkPhrases(suite, plan.Phrases); err != nil {
			return err
		}
	}
	if err := harness.Sweep(ctx, plan.World.Tools); err != nil {
		complain(stderr, fmt.Errorf("could not remove what an earlier run left: %w", err))
	}

	plan.Goals, plan.Progress = suite.Goals, stdout
	result := runner.Run(ctx, plan)
	for i := range result.Scenarios {
		result.Scenarios[i].Rerun = f.rerun(result.Scenarios[i].Location, i == 0)
	}
	err = result.Save(f.out)
	_, _ = fmt.Fprint(stdout, "\n"+result.Terminal())
	if err != nil {
		return fmt.Errorf("could not write the reports; name another folder with --out: %w", err)
	}
	if result.Verdict != report.Pass {
		return errFailed
	}
	return nil
}
