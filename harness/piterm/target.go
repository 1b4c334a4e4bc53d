// Package piterm is the target that is Pi with its own terminal interface, in a pseudo-terminal.
package piterm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync/atomic"
	"syscall"

	"pivi/harness"
	"pivi/harness/piwatch"
	"pivi/harness/wait"
	"pivi/internal/pi/pirpc"
	"pivi/internal/proc/procs"
	"pivi/internal/proc/supervisor"
	"pivi/internal/term/screen"
	"pivi/internal/term/terminal"
)

// Target is a world's Pi in a terminal. It has what lasts through a restart.
type Target struct {
	world *harness.World
	size  harness.Size
	// pi is nil until it is first needed.
	pi   atomic.Pointer[pi]
	stay stay
}

// pi is one process, and its terminal.
type pi struct {
	world   *harness.World
	process *supervisor.Process
	tty     *terminal.Terminal
	// device is Pi's side, kept open to see whether keys still wait there.
	device *os.File
	// last is the screen from before it was told to quit, which clears that.
	last atomic.Pointer[screen.Frame]
}

var _ interface {
	harness.PiTarget
	harness.ClosePreparer
	harness.BackOuter
} = (*Target)(nil)

// In returns the world's Pi in a terminal. It starts nothing.
func In(world *harness.World) *Target { return harness.TargetOf(world, newTarget) }

func newTarget(world *harness.World) *Target {
	t := &Target{world: world, size: harness.Size{Columns: 80, Rows: 24}}
	world.Pis().OnDialog(t.openDialog)
	return t
}

// Started reports whether Pi has been started.
func (t *Target) Started() bool { return t.pi.Load() != nil }

// Ready starts Pi if need be, and fails once it has ended.
func (t *Target) Ready(ctx context.Context) error {
	if !t.Started() {
		if err := t.start(ctx); err != nil {
			return err
		}
	}
	return t.pi.Load().running()
}

// start returns once Pi takes keys, or has ended.
func (t *Target) start(ctx context.Context, arguments ...string) error {
	tty, device, err := terminal.Open(t.size.Columns, t.size.Rows, t.world.Changes().Fire)
	if err != nil {
		return err
	}
	t.world.Timeline().MarkAction()
	argv := slices.Concat(t.world.Pis().Tools().Pi, arguments)
	process, err := t.world.Sandbox().Programs.StartInTerminal(argv, device, func() {
		_ = device.Close()
		tty.Close()
	})
	if err != nil {
		return err
	}
	t.world.Pis().Ends.WatchTerminal(process.Pid)
	t.pi.Store(&pi{world: t.world, process: process, tty: tty, device: device})
	t.world.Timeline().Note("pi", fmt.Sprintf("pid %d: pi in its terminal", process.Pid))
	return t.world.WaitForStart(ctx)
}

func (p *pi) ended() bool { return wait.IsClosed(p.process.Done()) }

func (p *pi) running() error {
	if p.ended() {
		return wait.Final(errors.New("the Pi in the terminal has ended: " + p.world.Pis().Ends.Describe(p.process.Pid)))
	}
	return nil
}

// Screen returns what Pi last showed.
func (t *Target) Screen() screen.Frame {
	p := t.pi.Load()
	if p == nil {
		return screen.Frame{}
	}
	if last := p.last.Load(); last != nil {
		return *last
	}
	return p.tty.Frame()
}

// Terminal is that of the newest Pi, which must have been started.
func (t *Target) Terminal() *terminal.Terminal { return t.pi.Load().tty }

// ThemeStyle returns what Pi's theme has for a name, such as "accent".
func (t *Target) ThemeStyle(ctx context.Context, name string) (style screen.Style, _ error) {
	link := t.pi.Load().link()
	if link == nil {
		return style, errors.New("the Pi has no theme yet")
	}
	var sequence string
	if err := link.Ask(ctx, "colour", pirpc.Fields{"name": name}, &sequence); err != nil {
		return style, err
	}
	return screen.FromANSI([]string{sequence + "x"}, 1, 1).Rows[0][0].Style, nil
}

func (p *pi) link() *piwatch.Link { return p.world.Pis().LinkOf(p.process.Pid) }

func (t *Target) openDialog(link *piwatch.Link, dialog pirpc.Record) {
	t.world.Pickers().Add(&harness.OpenPicker{
		Picker:    harness.PickerOf(dialog),
		Pid:       link.Pid,
		StillOpen: func() bool { return link.IsOpen(dialog) },
		Respond: func(choice *harness.Choice) {
			if choice == nil {
				link.Answer(dialog, nil)
			} else {
				link.Answer(dialog, &choice.Text)
			}
		},
	})
}

// Quit sends SIGTERM, which Pi takes whatever has its keys.
func (t *Target) Quit(ctx context.Context) error {
	if err := t.world.WaitForRest(ctx, wait.Paused); err != nil {
		return err
	}
	if err := t.Ready(ctx); err != nil {
		return err
	}
	t.world.Timeline().MarkAction()
	return t.pi.Load().quit(ctx, t.world.CancelsEveryDialog())
}

// quit waits until Pi has ended. An extension may ask something meanwhile.
func (p *pi) quit(ctx context.Context, cancelDialogs bool) error {
	p.last.Store(new(p.tty.Frame()))
	p.world.Pis().Ends.Signalled(p.process.Pid)
	p.process.Signal(syscall.SIGTERM)
	return p.world.Wait(ctx, func(context.Context) error {
		if p.ended() {
			return nil
		}
		for _, picker := range p.world.Pickers().Open() {
			if cancelDialogs && picker.Pid == p.process.Pid {
				picker.Respond(nil)
			}
		}
		return errors.New("the Pi in the terminal has not quit")
	})
}

// Restart gives the new Pi a clear terminal of the same size.
func (t *Target) Restart(ctx context.Context) error {
	old := t.pi.Load()
	if procs.Alive(old.process.Pid) {
		if err := t.Quit(ctx); err != nil {
			return err
		}
	}
	return t.start(ctx, t.world.Pis().ResumeArguments(old.process.Pid)...)
}

// BeforeClose quits Pi, so that it can still end its subagents itself.
func (t *Target) BeforeClose(ctx context.Context, found *harness.Findings) {
	p := t.pi.Load()
	if p == nil || p.ended() {
		return
	}
	// No step is left to answer a dialog.
	if err := p.quit(ctx, true); err != nil {
		found.Cleanup = append(found.Cleanup, fmt.Sprintf("the Pi in the terminal had not quit %v after SIGTERM, and was killed", t.world.Config().Timeout))
		p.process.Kill()
	}
}

// Close has nothing left to do.
func (t *Target) Close(context.Context, *harness.Findings) {}
