package cli

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/spf13/cobra"

	"pivi/cmd/pivi-e2e/internal/first"
	"pivi/harness"
	"pivi/report"
)

const firstFeaturePath = "features/first.feature"

//go:embed first.feature.tmpl
var firstFeature string

// firstScenarios is what the template is given.
type firstScenarios struct {
	project
	// Fitted are the scenarios for the extensions.
	Fitted    string
	AnyPassed bool
}

func initCommand() *cobra.Command {
	flags := runFlags{jobs: 1, repeat: 1}
	command := &cobra.Command{
		Use:   "init",
		Short: "Write a first feature for the project in this folder; this runs an extension's code",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return flags.writeFirst(command.Context(), command.OutOrStdout(), command.ErrOrStderr())
		},
	}
	command.Flags().DurationVar(&flags.timeout, "timeout", harness.DefaultTimeout, "each wait's deadline, as scenarios are tried")
	return command
}

func (f *runFlags) writeFirst(ctx context.Context, stdout, stderr io.Writer) error {
	plan, err := f.plan()
	if err != nil {
		return err
	}
	if _, err := os.Lstat(firstFeaturePath); err == nil {
		return fmt.Errorf("%s is already there, and stays as it is; run it with `%s`, or move it away first", firstFeaturePath, program())
	}
	found := firstScenarios{project: surveyProject()}
	_, _ = fmt.Fprintf(stdout, "This folder is %s.\n", report.Printable(found.String()))
	if len(found.Extensions) > 0 {
		pis, err := f.invocation(nil, stdout, stderr).findPis(ctx)
		if err != nil {
			return err
		}
		plan.World.Tools = pis[0]
		_, _ = fmt.Fprintln(stdout, "Loading it in a sandboxed Pi, and calling a tool if it has any. That runs the extension's code, with your rights.")
		writer := first.Writer{Plan: plan, Feature: firstFeaturePath, Extensions: found.Extensions, Progress: stdout}
		if found.IsPackage {
			writer.Extensions = []string{".."}
		}
		if found.Fitted, found.AnyPassed, err = writer.Scenarios(ctx); err != nil {
			return err
		}
		found.Fitted = strings.TrimSuffix(found.Fitted, "\n")
	}
	if err := writeFirstFeature(found); err != nil {
		return fmt.Errorf("could not write %s: %w", firstFeaturePath, err)
	}
	_, err = fmt.Fprintf(stdout, "Wrote %s.\n\nNext:\n"+
		"  %[2]s          runs it, and saves reports in %[3]s/ (keep that out of version control)\n"+
		"  %[2]s --watch  runs again what each save affects\n"+
		"  %[2]s steps    lists the phrases for your own scenarios\n",
		firstFeaturePath, program(), defaultOut)
	return err
}

func writeFirstFeature(found firstScenarios) error {
	if err := os.MkdirAll(filepath.Dir(firstFeaturePath), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(firstFeaturePath, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	return errors.Join(template.Must(template.New("").Parse(firstFeature)).Execute(file, found), file.Close())
}
