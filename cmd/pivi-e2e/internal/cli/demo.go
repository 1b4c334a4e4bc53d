package cli

import (
	"github.com/spf13/cobra"

	"pivi/cmd/pivi-e2e/internal/demo"
	"pivi/internal/toolchain"
)

func demoCommand() *cobra.Command {
	var options toolchain.Options
	command := &cobra.Command{
		Use:   "demo",
		Short: "Watch pivi fix a bug in Neovim, with a scripted model and no API key",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			options.Progress = command.ErrOrStderr()
			return demo.Run(command.Context(), options, demo.ReadingPace)
		},
	}
	command.Flags().StringVar(&options.Nvim, "nvim", "", "use the Neovim at `PATH`")
	command.Flags().StringVar(&options.Pi, "pi", "", "use "+whichPi)
	return command
}
