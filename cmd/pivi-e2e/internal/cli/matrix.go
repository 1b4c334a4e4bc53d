package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"pivi/report"
)

func matrixCommand() *cobra.Command {
	var out string
	command := &cobra.Command{
		Use:   "matrix [DIR...]",
		Short: "Print the last run's matrix as Markdown, or merge the report folders of shards",
		RunE: func(command *cobra.Command, dirs []string) error {
			if len(dirs) > 0 {
				return merge(dirs, out, command.OutOrStdout())
			}
			last, err := report.Load(cmp.Or(out, defaultOut))
			if err == nil {
				_, err = fmt.Fprint(command.OutOrStdout(), last.Markdown())
			}
			return err
		},
	}
	command.Flags().StringVar(&out, "out", "", "write the merged reports to `DIR`; with nothing to merge, read the last run from it")
	return command
}

// merge removes the reports in out before it reads the shards, so that a failed merge leaves no older pass there.
func merge(dirs []string, out string, stdout io.Writer) error {
	if out != "" {
		if slices.ContainsFunc(dirs, func(dir string) bool { return sameFolder(dir, out) }) {
			return fmt.Errorf("--out %s would overwrite one of the folders to merge; name another", out)
		}
		if err := prepare(out); err != nil {
			return err
		}
	}
	result, err := report.Merge(dirs)
	if err != nil {
		return err
	}
	if _, err := fmt.Fprint(stdout, result.Markdown()); err != nil {
		return err
	}
	if out != "" {
		directReruns(result, out)
		err = result.Save(out)
	}
	return verdict(result, err)
}

func sameFolder(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
