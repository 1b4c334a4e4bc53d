package piterm

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/sys/unix"

	"pivi/harness/wait"
	"pivi/internal/pi/shim"
	"pivi/internal/proc/procs"
)

// probe is what Pi says that it is doing. ../piwatch/node/terminal.ts makes it.
type probe struct {
	Marks         int64
	Started       bool
	Columns, Rows int
	// KeysPending means that Pi waits to see what a key is the start of, or to complete it.
	KeysPending, EditorHasKeys         bool
	Dialogs, Work, Tools               []string
	Retrying, Streaming, Loading, Asks bool
	Deltas                             int
	// PutAside counts the prompts that Pi keeps until an earlier command has ended.
	PutAside int
}

// errElsewhere means that something other than Pi's session has the keys, of which nothing can be known: a question
// before the start, or a program to which Pi has lent its terminal.
var errElsewhere = errors.New("another program or question has Pi's terminal")

// AtRest says what Pi still has to do, and brings the screen up to date.
func (t *Target) AtRest(ctx context.Context, rest wait.Rest) error {
	p := t.pi.Load()
	if p == nil || p.ended() {
		return nil
	}
	state, err := p.catchUp(ctx)
	if errors.Is(err, errElsewhere) && rest >= wait.Settled {
		return nil
	} else if err != nil {
		return err
	}
	streams, version := t.world.Model().Streams()
	if err := state.busy(t.world.Pis().Pauses(rest, p.process.Pid, streams, version)); err != nil {
		return fmt.Errorf("the Pi in the terminal %w", err)
	}
	return nil
}

func (s probe) busy(allowed shim.Rest) error {
	switch {
	case len(s.Dialogs) > 0 && !s.EditorHasKeys && !allowed.Dialog:
		return fmt.Errorf("waits for an answer to %q", s.Dialogs[0])
	case allowed.Held && s.Streaming && s.Deltas < allowed.Deltas:
		return errors.New("is still streaming up to the hold")
	case allowed.Held, allowed.Tool && (len(s.Tools) > 0 || s.Retrying || s.Loading):
		return nil
	case s.Loading:
		return errors.New("shows a loader")
	case len(s.Tools) > 0 && (len(s.Work) > 0 || !s.Asks):
		return fmt.Errorf("is running the tools %q", s.Tools)
	case len(s.Work) == 0:
		return nil
	}
	return fmt.Errorf("is still at work, in %s", strings.Join(s.Work, " and "))
}

// catchUp succeeds once Pi has handled every key, and the screen shows all that it has drawn.
func (p *pi) catchUp(ctx context.Context) (probe, error) {
	if p.keysWait() {
		return probe{}, errors.New("keys are on their way to Pi")
	}
	state, err := p.ask(ctx)
	switch {
	case err != nil:
		return state, err
	case !state.Started && p.tty.Bracketing():
		return state, errElsewhere
	case !state.Started:
		return state, errors.New("a Pi is starting")
	case state.KeysPending:
		return state, errors.New("keys are on their way through Pi")
	}
	return state, nil
}

// ask gives up if Pi lends its terminal meanwhile, since it then may not run until the other program has ended.
func (p *pi) ask(ctx context.Context) (state probe, err error) {
	link := p.link()
	if link == nil {
		return state, nil
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if p.isLent() {
		return state, errElsewhere
	}
	answered := make(chan probe, 1)
	failed := make(chan error, 1)
	go func() {
		defer p.world.Changes().Fire()
		var answer probe
		if err := link.Ask(ctx, "probe", nil, &answer); err != nil {
			failed <- fmt.Errorf("the Pi in the terminal does not answer: %w", err)
			return
		}
		answered <- answer
	}()
	if p.world.Changes().Until(ctx, func() bool { return len(answered)+len(failed) > 0 || p.isLent() }) && len(answered)+len(failed) == 0 {
		return state, errElsewhere
	}
	select {
	case state = <-answered:
		return state, p.tty.AwaitMarks(ctx, state.Marks)
	case err = <-failed:
		return state, err
	}
}

// isLent reports whether Pi has stopped reading keys, and runs another program.
func (p *pi) isLent() bool {
	return !p.tty.Bracketing() && p.world.Pis().HasLentTerminal(p.process.Pid) && len(procs.Children(p.process.Pid)) > 0
}

func (p *pi) keysWait() bool {
	input := []unix.PollFd{{Fd: int32(p.device.Fd()), Events: unix.POLLIN}}
	_, err := unix.Poll(input, 0)
	return err != nil || input[0].Revents&unix.POLLIN != 0
}
