// Package inpivi makes the Pi that pivi starts in a world's Neovim the scenario's own. It uses only what a user has:
// pivi's commands, keys and filetypes.
package inpivi

import (
	"context"
	"errors"
	"os"

	"pivi/harness"
	"pivi/harness/neovim"
	"pivi/harness/wait"
	"pivi/internal/term/screen"
)

// Target drives the world's editor, which the world itself waits for and closes.
type Target struct {
	world   *harness.World
	editor  *neovim.Target
	started bool
}

var _ harness.PiTarget = (*Target)(nil)

// In returns the world's Pi in pivi. It starts nothing.
func In(world *harness.World) *Target {
	return harness.TargetOf(world, func(*harness.World) *Target { return &Target{world: world, editor: neovim.In(world)} })
}

// Started reports whether pivi has been opened.
func (t *Target) Started() bool { return t.started }

// Ready opens pivi if need be, and fails once the editor has ended. The panel outlasts its Pi.
func (t *Target) Ready(ctx context.Context) error {
	if t.started {
		return t.editor.Ready(ctx)
	}
	var installed bool
	if err := t.lua(ctx, `return vim.fn.exists(":Pi") == 2`, &installed); err != nil {
		return err
	}
	if !installed {
		return errors.New("this Neovim has no :Pi command: put pivi on its runtime path, with --plugin and pivi's folder")
	}
	t.started = true
	return t.start(ctx, "Pi")
}

func (t *Target) start(ctx context.Context, command string) error {
	if err := t.editor.Send(ctx, harness.Command(command)); err != nil {
		return err
	}
	return t.world.WaitForStart(ctx)
}

func (t *Target) lua(ctx context.Context, chunk string, result any, args ...any) error {
	editor, err := t.editor.Editor(ctx)
	if err != nil {
		return err
	}
	return editor.Lua(ctx, chunk, result, args...)
}

func (t *Target) running() error {
	all := t.world.Pis().All()
	switch {
	case len(all) == 0:
		return wait.Final(errors.New("pivi has started no Pi"))
	case len(t.world.Pis().Running()) == 0:
		return wait.Final(errors.New("the Pi in pivi has ended: " + t.world.Pis().Ends.Describe(all[len(all)-1].Pid)))
	}
	return nil
}

// Quit stops the active session.
func (t *Target) Quit(ctx context.Context) error {
	if err := errors.Join(t.world.WaitForRest(ctx, wait.Paused), t.running()); err != nil {
		return err
	}
	return t.stop(ctx)
}

func (t *Target) stop(ctx context.Context) error {
	before := len(t.world.Pis().Running())
	if err := t.editor.Send(ctx, harness.Command("Pi stop")); err != nil {
		return err
	}
	return t.world.Wait(ctx, func(ctx context.Context) error {
		if before > 0 && len(t.world.Pis().Running()) >= before {
			return errors.New("the Pi in pivi has not quit")
		}
		return t.world.AtRest(ctx, wait.Paused)
	})
}

// Restart resumes the stored session, so that its history is drawn anew as in a terminal. :Pi restart would keep it.
func (t *Target) Restart(ctx context.Context) error {
	if err := t.world.WaitForRest(ctx, wait.Paused); err != nil {
		return err
	}
	if t.running() == nil {
		if err := t.stop(ctx); err != nil {
			return err
		}
	}
	if file := t.storedSession(); file != "" {
		if err := t.start(ctx, "Pi resume "+file); err != nil {
			return err
		}
	}
	return t.start(ctx, "Pi")
}

// storedSession is empty if the newest Pi has stored nothing.
func (t *Target) storedSession() string {
	all := t.world.Pis().All()
	if len(all) == 0 {
		return ""
	}
	file := t.world.Pis().SessionOf(all[len(all)-1].Pid)
	if _, err := os.Stat(file); err != nil {
		return ""
	}
	return file
}

// Screen is the editor's.
func (t *Target) Screen() screen.Frame { return t.editor.Screen() }

// AtRest has nothing to add to the editor's.
func (t *Target) AtRest(context.Context, wait.Rest) error { return nil }

// Close has nothing to add to the editor's.
func (t *Target) Close(context.Context, *harness.Findings) {}
