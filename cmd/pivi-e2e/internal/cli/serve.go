package cli

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"pivi/cmd/pivi-e2e/internal/serve"
)

func serveCommand() *cobra.Command {
	var flags runFlags
	command := &cobra.Command{
		Use:    "serve",
		Short:  "Hold a sandbox for the npm package's startSandbox",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			plan, err := flags.plan()
			if err != nil {
				return err
			}
			// A write to a test that has gone must not end the take-down. Children would inherit an Ignore.
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
			return serve.Server{
				Plan: plan, Finder: flags.newFinder(command.ErrOrStderr()), Out: flags.out,
				Requests: command.InOrStdin(), Answers: command.OutOrStdout(), Progress: command.ErrOrStderr(),
			}.Serve(command.Context())
		},
	}
	flags.declare(command)
	return command
}
