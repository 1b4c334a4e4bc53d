package cli

import (
	"github.com/spf13/cobra"

	"pivi/replay"
)

// libraryCommand is how the npm package's library reaches this program.
func libraryCommand() *cobra.Command {
	return &cobra.Command{
		Use: "library OPERATION", Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := replay.AnswerLibrary(args[0], cmd.InOrStdin(), cmd.OutOrStdout()); err != nil {
				printLine(cmd.ErrOrStderr(), err.Error())
				return exitError(exitFailed)
			}
			return nil
		},
	}
}
