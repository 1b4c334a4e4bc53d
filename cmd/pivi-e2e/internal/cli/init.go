package cli

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"text/template"

	"github.com/spf13/cobra"

	"pivi/report"
)

const firstFeaturePath = "features/first.feature"

//go:embed first.feature.tmpl
var firstFeature string

func initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init",
		Short: "Write a first feature for the project in this folder",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			found := surveyProject()
			if err := writeFirstFeature(found); errors.Is(err, fs.ErrExist) {
				return fmt.Errorf("%s is already there, and stays as it is; run it with `%s`, or move it away first", firstFeaturePath, program())
			} else if err != nil {
				return fmt.Errorf("could not write %s: %w", firstFeaturePath, err)
			}
			_, err := fmt.Fprintf(command.OutOrStdout(), "This folder is %s.\nWrote %s.\n\nNext:\n"+
				"  %[3]s          runs it, and saves reports in %[4]s/ (keep that out of version control)\n"+
				"  %[3]s steps    lists the phrases for your own scenarios\n",
				report.Printable(found.String()), firstFeaturePath, program(), defaultOut)
			return err
		},
	}
}

func writeFirstFeature(found project) error {
	if err := os.MkdirAll(filepath.Dir(firstFeaturePath), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(firstFeaturePath, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	return errors.Join(template.Must(template.New("").Parse(firstFeature)).Execute(file, found), file.Close())
}
