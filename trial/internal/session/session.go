// Package session runs one trial in a terminal: one copy of the sample, one Pi and two prompts.
package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"pivi/internal/pi/model"
	"pivi/internal/toolchain"
	"pivi/trial/internal/task"
)

// ErrInterrupted means that the user pressed Ctrl-C at a prompt.
var ErrInterrupted = errors.New("interrupted")

// Config is all that a trial depends on.
type Config struct {
	Tools  toolchain.Tools
	Limits task.Limits
	Sample fs.FS
	// Model answers unless Live is set. Then Choice holds Pi's flags for the model and the thinking level.
	Model  model.Fallback
	Live   bool
	Choice []string

	In  io.Reader
	Out io.Writer
	// Marks tells the page what happens, through sequences that no model or tool can send.
	Marks bool
	// TempDir holds the trial's folder. It defaults to the system's.
	TempDir string
}

type session struct {
	limits  task.Limits
	display *display
	input   input
	pi      *pi
}

// Run plays a trial. However that ends, Pi and its tests are ended first, and then the copy is removed.
func Run(ctx context.Context, config Config) (err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	display := newDisplay(config.Out, config.Marks, cancel)
	if config.Live {
		display.line(yellow, task.LiveNotice)
	} else {
		display.line(dim, task.ScriptedNotice)
	}
	root, err := os.MkdirTemp(config.TempDir, "pi-trial-")
	if err != nil {
		return fmt.Errorf("cannot make a temporary copy: %w", err)
	}
	defer func() {
		if left := os.RemoveAll(root); left != nil {
			err = errors.Join(err, left)
			return
		}
		display.line(dim, "The copy is removed.")
		display.mark("removed")
	}()
	pi, err := startPi(config, root)
	if err != nil {
		return err
	}
	defer pi.close()
	name, err := pi.modelName(ctx)
	if err != nil {
		return err
	}
	if config.Live {
		display.line(yellow, "Model: "+name)
	}
	input, err := openInput(ctx, config, display)
	if err != nil {
		return err
	}
	defer input.close()
	timed, release := context.WithTimeoutCause(ctx, config.Limits.Trial, limitReached(spell(config.Limits.Trial)+" a trial"))
	defer release()
	s := session{limits: config.Limits, display: display, input: input, pi: pi}
	return s.converse(timed)
}

func (s *session) converse(ctx context.Context) error {
	var failure error
	for i, suggestion := range [task.Prompts]string{task.Repair, task.FollowUp} {
		number := i + 1
		s.display.gap()
		s.display.line(bold+cyan, fmt.Sprintf("[ready %d/%d]", number, task.Prompts))
		s.display.mark(fmt.Sprint("ready;", number))
		prompt, err := s.await(ctx, suggestion)
		if errors.Is(err, io.EOF) {
			s.display.line(dim, "The input has ended.")
			return failure
		}
		if err != nil {
			return err
		}
		turn := s.play(ctx, number, prompt)
		if turn.fatal != nil {
			return turn.fatal
		}
		if turn.failure != nil {
			failure = cmp.Or(failure, fmt.Errorf("turn %d did not finish: %w", number, turn.failure))
		}
	}
	if s.input.hasMore() {
		return errors.Join(failure, fmt.Errorf("%w; the rest of the input was not sent", limitReached(fmt.Sprint(task.Prompts, " prompts a trial"))))
	}
	return failure
}

// await takes the next prompt, unless Pi ends first.
func (s *session) await(ctx context.Context, suggestion string) (string, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		select {
		case <-s.pi.program.Exited:
			cancel(s.pi.died())
		case <-ctx.Done():
		}
	}()
	return s.input.prompt(ctx, suggestion)
}

// source returns the file under repair, or nothing if it cannot be read.
func (s *session) source() string {
	content, _ := os.ReadFile(filepath.Join(s.pi.project, task.Source))
	return string(content)
}

func limitReached(limit string) error { return errors.New("limit reached: " + limit) }

func spell(duration time.Duration) string {
	if duration%time.Minute == 0 {
		return fmt.Sprint(int(duration.Minutes()), " minutes")
	}
	return duration.String()
}
