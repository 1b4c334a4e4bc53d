// Package cli is the command line of pi-tui-replay.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"pivi/npm"
	"pivi/replay"
)

const (
	exitFailed      = 1
	exitInterrupted = 130
)

// exitError ends the program with a code, such as that of a --command, and no message.
type exitError int

func (e exitError) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// Main runs the command line and returns its exit code.
func Main(arguments []string, stdout, stderr io.Writer) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()

	root := oneShotCommand()
	addJournalCommands(root)
	root.AddCommand(libraryCommand())
	root.Version = npm.Version()
	root.SilenceErrors = true
	root.SilenceUsage = true
	root.CompletionOptions.DisableDefaultCmd = true
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; `%s --help` lists the flags", err, cmd.CommandPath())
	})
	root.SetArgs(append([]string{}, arguments...)) // given nil, cobra reads os.Args
	root.SetOut(stdout)
	root.SetErr(stderr)

	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if ctx.Err() != nil {
		fmt.Fprintln(stderr, "pi-tui-replay: interrupted")
		return exitInterrupted
	}
	if code, ok := errors.AsType[exitError](err); ok {
		return int(code)
	}
	printLine(stderr, "pi-tui-replay: "+err.Error())
	return exitFailed
}

// printLine cleans text, and ends any style that it began.
func printLine(out io.Writer, text string) {
	if text = replay.Clean(text); strings.Contains(text, "\x1b") {
		text += "\x1b[0m"
	}
	fmt.Fprintln(out, text)
}
