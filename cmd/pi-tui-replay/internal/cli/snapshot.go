package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"pivi/internal/proc/procs"
	"pivi/replay"
)

const maxCommandOutput = 8 << 20

var errTooMuchOutput = fmt.Errorf("the command printed more than the limit of %d MiB: pipe it through tail", maxCommandOutput>>20)

func (o *oneShot) snapshot(cmd *cobra.Command) (err error) {
	text := strings.Join(o.texts, "\n") + "\n"
	code := 0
	if o.command != "" {
		if text, code, err = capture(cmd.Context(), o.command); err != nil {
			return err
		}
	}
	frame := replay.TextFrame(text)
	frame.Columns = cmp.Or(o.columns, frame.Columns)
	frame.Rows = cmp.Or(o.rows, frame.Rows)
	path, err := replay.SaveSnapshot(o.root, frame, o.format)
	if err != nil {
		return err
	}
	printLine(cmd.OutOrStdout(), path)
	if code != 0 {
		return exitError(code)
	}
	return nil
}

// capture runs a shell command, and returns its standard output followed by its standard error.
func capture(ctx context.Context, command string) (text string, code int, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stdout := &boundedText{overflow: cancel}
	stderr := &boundedText{overflow: cancel}
	shell := exec.CommandContext(ctx, "/bin/sh", "-c", command)
	shell.Stdin = os.Stdin
	shell.Stdout = stdout
	shell.Stderr = stderr
	shell.WaitDelay = time.Second // a background job may hold the output open
	// A process group would keep the command from the terminal, so its processes are found by a mark in their environment.
	family := procs.Family{Mark: "PI_TUI_REPLAY_COMMAND=" + rand.Text()}
	shell.Env = append(os.Environ(), family.Mark)
	shell.Cancel = func() error { return askToEnd(shell.Process, family.Mark) }
	err = shell.Run()
	if ctx.Err() != nil {
		bounded, stop := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
		defer stop()
		return "", 0, errors.Join(context.Cause(ctx), family.Kill(bounded))
	}
	if shell.ProcessState == nil {
		return "", 0, err
	}
	code = shell.ProcessState.ExitCode()
	if status, ok := shell.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		code = 128 + int(status.Signal()) // as a shell reports it
	}
	// Cleaned apart, so that a sequence left open in one cannot swallow the other.
	text = replay.Clean(stdout.text.String())
	if stderr.text.Len() > 0 && text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return text + stderr.text.String(), code, nil
}

// askToEnd signals the shell before its processes, so that it starts no further command.
func askToEnd(shell *os.Process, mark string) error {
	members, _ := procs.Family{Ancestor: shell.Pid, Mark: mark}.List() // Kill reports that error.
	err := shell.Signal(syscall.SIGTERM)
	for _, member := range members {
		_ = syscall.Kill(member.Pid, syscall.SIGTERM) // It may have ended by itself.
	}
	return err
}

type boundedText struct {
	text     strings.Builder
	overflow context.CancelCauseFunc
}

func (b *boundedText) Write(data []byte) (int, error) {
	if b.text.Len()+len(data) > maxCommandOutput {
		b.overflow(errTooMuchOutput)
		return 0, errTooMuchOutput
	}
	return b.text.Write(data)
}
