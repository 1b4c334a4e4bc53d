// Package cli is the command line of pivi-e2e.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"pivi/npm"
	"pivi/report"
)

const (
	exitPass        = 0
	exitFail        = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// errFailed ends a command that has already printed why it failed.
var errFailed = errors.New("the run failed")

// Main runs the command line and returns its exit code.
func Main(arguments []string, stdout, stderr io.Writer) int {
	// Further signals are swallowed too: the take-down has deadlines of its own, and must finish.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()

	root := runCommand("pivi-e2e")
	root.Long = "Runs Gherkin scenarios against a real Neovim and a real Pi. Only the model is scripted.\n\n" +
		"Exit codes: 0 all passed; 1 a failure or a violation; 2 bad usage or input; 130 interrupted."
	root.AddCommand(runCommand("run"), checkCommand())
	root.AddCommand(demoCommand())
	root.AddCommand(initCommand(), doctorCommand(), stepsCommand(), matrixCommand())
	root.AddCommand(serveCommand())
	root.AddCommand(recordCommand())
	root.SetHelpCommand(helpCommand())
	root.Version = npm.Version()
	root.SilenceErrors = true
	root.SilenceUsage = true
	root.CompletionOptions.DisableDefaultCmd = true
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		return fmt.Errorf("%w; `pivi-e2e --help` lists the flags", err)
	})
	root.SetArgs(append([]string{}, arguments...)) // given nil, cobra reads os.Args
	root.SetOut(stdout)
	root.SetErr(stderr)

	err := root.ExecuteContext(ctx)
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	if err != nil && !errors.Is(err, errFailed) {
		printError(stderr, err)
	}
	switch {
	case err == nil:
		return exitPass
	case ctx.Err() != nil:
		return exitInterrupted
	case errors.Is(err, errFailed):
		return exitFail
	default:
		return exitUsage
	}
}

func printError(stderr io.Writer, err error) {
	_, _ = fmt.Fprintln(stderr, "pivi-e2e:", report.Printable(err.Error()))
}
