package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"pivi/harness"
	"pivi/internal/feature"
	"pivi/internal/toolchain"
	"pivi/steps"
)

const aboutPhrases = "Any keyword goes with any phrase. A phrase that ends in a colon takes a doc string, between two lines of \"\"\".\n"

func stepsCommand() *cobra.Command {
	var flags runFlags
	command := &cobra.Command{
		Use:   "steps [WORD...]",
		Short: "List every step with an example, or those that have all the words",
		RunE: func(command *cobra.Command, words []string) error {
			if _, err := existing("--steps", "file", flags.steps...); err != nil {
				return err
			}
			registry, err := flags.loadPhrases(command.Context(), flags.newFinder(command.ErrOrStderr()))
			if err != nil {
				return err
			}
			found, err := holding(registry.Subjects(), "step", words)
			if err == nil {
				_, err = fmt.Fprint(command.OutOrStdout(), aboutPhrases, listEntries(found))
			}
			return err
		},
	}
	command.Flags().StringArrayVar(&flags.steps, "steps", nil, "also list your own steps, from the Lua `FILE` (repeats)")
	command.Flags().StringVar(&flags.nvim, "nvim", "", "read that file with the Neovim at `PATH`")
	return command
}

// loadPhrases loads the --steps files. A file that is named twice counts once.
func (f *runFlags) loadPhrases(ctx context.Context, finder *toolchain.Finder) (steps.Registry, error) {
	if len(f.steps) == 0 {
		return steps.Registry{}, nil
	}
	nvim, err := finder.Neovim(ctx, "--steps")
	if err != nil {
		return steps.Registry{}, err
	}
	var paths []string
	for _, path := range f.steps {
		if path = filepath.Clean(path); !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return steps.Load(ctx, nvim, max(f.timeout, harness.DefaultTimeout), paths)
}

// checkPhrases finds the mistakes that depend on which phrases there are, and that stop a run.
func checkPhrases(suite *feature.Suite, registry steps.Registry) error {
	var problems []error
	reported := map[string]bool{}
	for _, scenario := range suite.Scenarios {
		for _, step := range scenario.Steps {
			err := registry.Check(scenario, step)
			location := scenario.File.At(step.Line)
			if (errors.Is(err, steps.ErrAmbiguous) || errors.Is(err, steps.ErrVacuous)) && !reported[location] {
				problems = append(problems, fmt.Errorf("%s: %w", location, err))
				reported[location] = true
			}
		}
	}
	return errors.Join(append(problems, suite.CheckProse(registry.IsPhrase))...)
}
