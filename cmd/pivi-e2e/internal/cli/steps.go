package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pivi/harness"
	"pivi/internal/feature"
	"pivi/internal/toolchain"
	"pivi/report"
	"pivi/steps"
)

func stepsCommand() *cobra.Command {
	var flags runFlags
	command := &cobra.Command{
		Use:   "steps",
		Short: "List every step with an example",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if _, err := existing("--steps", "file", flags.steps...); err != nil {
				return err
			}
			registry, err := flags.loadPhrases(command.Context(), flags.tools(command.Context(), command.ErrOrStderr()))
			if err != nil {
				return err
			}
			_, err = fmt.Fprint(command.OutOrStdout(), report.Printable(listSteps(registry)))
			return err
		},
	}
	command.Flags().StringArrayVar(&flags.steps, "steps", nil, "also list your own steps, from the Lua `FILE` (repeats)")
	command.Flags().StringVar(&flags.nvim, "nvim", "", "read that file with the Neovim at `PATH`")
	return command
}

func listSteps(registry steps.Registry) string {
	var out strings.Builder
	out.WriteString("Any keyword goes with any phrase. A phrase that ends in a colon takes a doc string, between two lines of \"\"\".\n")
	for _, subject := range registry.Subjects() {
		out.WriteString("\n" + subject.Title + "\n")
		for _, step := range subject.Steps {
			out.WriteString("  " + step.Example + "\n")
			if step.Description != "" {
				out.WriteString("      " + step.Description + "\n")
			}
		}
	}
	return out.String()
}

// loadPhrases loads the --steps files. A file that is named twice counts once.
func (f *runFlags) loadPhrases(ctx context.Context, findTools func() (toolchain.Tools, error)) (steps.Registry, error) {
	if len(f.steps) == 0 {
		return steps.Registry{}, nil
	}
	tools, err := findTools()
	if err != nil {
		return steps.Registry{}, err
	}
	var paths []string
	for _, path := range f.steps {
		if path = filepath.Clean(path); !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return steps.Load(ctx, tools.Nvim, max(f.timeout, harness.DefaultTimeout), paths)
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
