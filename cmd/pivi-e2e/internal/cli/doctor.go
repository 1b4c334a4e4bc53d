package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pivi/cmd/pivi-e2e/internal/runner"
	"pivi/internal/feature"
	"pivi/internal/toolchain"
	"pivi/report"
)

func doctorCommand() *cobra.Command {
	var options toolchain.Options
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Show which Neovim, Node and Pi a run will use, and what is missing",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			findings, cache, err := toolchain.Inspect(command.Context(), options, needsHere())
			if err != nil {
				return err
			}
			text, ready := diagnosis(findings)
			text += fmt.Sprintf("\nCache: %s\nThis folder: %s\n", cache, surveyProject())
			_, _ = fmt.Fprint(command.OutOrStdout(), report.Printable(text))
			if !ready {
				return errors.New("a run cannot start until what is missing is there")
			}
			return nil
		},
	}
	command.Flags().StringVar(&options.Nvim, "nvim", "", "check the Neovim at `PATH`")
	command.Flags().StringArrayVar(&options.Pis, "pi", nil, "check "+whichPi+" (repeats)")
	return command
}

// needsHere is what a run in the current folder would need. A plugin is taken to need the editor.
func needsHere() toolchain.Needs {
	if slices.ContainsFunc(pluginFolders, isFolder) {
		return toolchain.EditorNeeds("")
	}
	suite, err := feature.Load(nil)
	if err != nil {
		return toolchain.Needs{}
	}
	return (&runner.Plan{Scenarios: suite.Scenarios}).Needs()
}

func diagnosis(findings []toolchain.Finding) (text string, ready bool) {
	ready = true
	for _, tool := range findings {
		status := "ok"
		detail := tool.Path
		if tool.Problem != nil {
			status = "absent"
			detail = strings.ReplaceAll(tool.Problem.Error(), "\n", "\n         ")
			if tool.OnlyFor == "" {
				status = "MISSING"
				ready = false
			}
		} else if tool.Source != "" {
			status = "later"
			detail = "the first run that needs it installs it into the cache, from " + tool.Source
		}
		if tool.OnlyFor != "" && status != "ok" {
			detail = "only for " + tool.OnlyFor + ": " + detail
		}
		text += fmt.Sprintf("%-8s %-8s %-8s %s\n", status, tool.Title, cmp.Or(tool.Version, "-"), detail)
	}
	return text, ready
}
