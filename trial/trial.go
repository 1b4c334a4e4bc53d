// Package trial is the command line of pi-trial.
package trial

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"pivi/internal/toolchain"
	"pivi/replay"
	"pivi/trial/internal/session"
	"pivi/trial/internal/task"
	"pivi/trial/internal/web"
)

const (
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)

var thinkingLevels = []string{"off", "minimal", "low", "medium", "high", "xhigh", "max"}

type flags struct {
	port            int
	terminal, live  bool
	model, thinking string
}

// Main runs the command line and returns its exit code.
func Main(arguments []string, stdin io.Reader, stdout, stderr io.Writer) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// A closed stdout must be an error that cleanup follows, and not sudden death.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	var chosen flags
	var runErr error
	root := chosen.command(func(cmd *cobra.Command) { runErr = chosen.run(ctx, cmd) })
	root.SetArgs(append([]string{}, arguments...)) // given nil, cobra reads os.Args
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	switch err := root.Execute(); {
	case err != nil:
		fmt.Fprintf(stderr, "pi-trial: %s; `pi-trial --help` lists the flags\n", replay.Clean(err.Error()))
		return exitUsage
	case runErr == nil:
		return 0
	case ctx.Err() != nil || errors.Is(runErr, session.ErrInterrupted):
		fmt.Fprintln(stderr, "pi-trial: interrupted")
		return exitInterrupted
	}
	fmt.Fprintln(stderr, "pi-trial:", replay.Clean(runErr.Error()))
	return exitFailed
}

func (f *flags) command(run func(*cobra.Command)) *cobra.Command {
	cmd := &cobra.Command{
		Use: "pi-trial",
		Long: "Watch Pi reproduce a bug, fix it and pass the tests, over two prompts, in a temporary copy of a small project.\n" +
			"The model is scripted unless you pass --live. Pi, its tools, the edit and the test runs are always real.",
		Example: "  pi-trial                        serve the page, and print its address\n" +
			"  pi-trial --terminal             the same trial in this terminal\n" +
			"  pi-trial --live --model sonnet  let your own model choose the actions",
		Args:          cobra.NoArgs,
		SilenceErrors: true,
		SilenceUsage:  true,
		PreRunE:       func(cmd *cobra.Command, _ []string) error { return f.check(cmd.Flags().Changed) },
		Run:           func(cmd *cobra.Command, _ []string) { run(cmd) },
	}
	set := cmd.Flags()
	set.IntVar(&f.port, "port", 4178, "the page's port on 127.0.0.1; 0 picks a free one")
	set.BoolVar(&f.terminal, "terminal", false, "run here and not in a browser; each line of piped input is a prompt")
	set.BoolVar(&f.live, "live", false, "use your own Pi login and model, which costs allowance")
	set.StringVar(&f.model, "model", "", "with --live: the model, as Pi's --model takes it")
	set.StringVar(&f.thinking, "thinking", "", "with --live: one of "+strings.Join(thinkingLevels, ", "))
	return cmd
}

func (f *flags) check(given func(string) bool) error {
	f.thinking = strings.ToLower(f.thinking)
	switch {
	case f.terminal && given("port"):
		return errors.New("--port is for the page, so it does not go with --terminal")
	case f.port < 0 || f.port > 65535:
		return fmt.Errorf("--port must be from 0 to 65535, not %d", f.port)
	case !f.live && (given("model") || given("thinking")):
		return errors.New("--model and --thinking need --live")
	case given("model") && f.model == "":
		return errors.New("--model needs a name")
	case given("thinking") && !slices.Contains(thinkingLevels, f.thinking):
		return fmt.Errorf("--thinking must be one of %s, not %q", strings.Join(thinkingLevels, ", "), f.thinking)
	}
	return nil
}

// choice is the same for Pi and for this program.
func (f *flags) choice() (arguments []string) {
	if f.model != "" {
		arguments = append(arguments, "--model", f.model)
	}
	if f.thinking != "" {
		arguments = append(arguments, "--thinking", f.thinking)
	}
	return arguments
}

func (f *flags) run(ctx context.Context, cmd *cobra.Command) error {
	if !f.terminal {
		return web.Run(ctx, web.Config{Port: f.port, Live: f.live, Choice: f.choice(), Out: cmd.OutOrStdout(), Progress: cmd.ErrOrStderr()})
	}
	tools, err := toolchain.ResolvePi(ctx, toolchain.Options{Progress: cmd.ErrOrStderr()})
	if err != nil {
		return err
	}
	return session.Run(ctx, session.Config{
		Tools: tools, Limits: task.DefaultLimits(), Sample: task.Sample(), Model: task.Reply,
		Live: f.live, Choice: f.choice(),
		In: cmd.InOrStdin(), Out: cmd.OutOrStdout(), Marks: os.Getenv(web.PageVariable) != "",
	})
}
