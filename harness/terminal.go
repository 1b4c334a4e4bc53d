package harness

import (
	"context"
	"errors"
	"fmt"
	"net"

	"pivi/internal/proc/keeper"
	"pivi/internal/term/terminal"
)

func (w *World) editorSocket() string { return w.sandbox.path("nvim.sock") }

// startTerminal gives the editor Neovim's own terminal UI, which is always a process of its own.
func (w *World) startTerminal() error {
	socket := w.sandbox.path("tui.sock")
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return err
	}
	tty, device, err := terminal.Open(w.size[0], w.size[1], w.changes.fire)
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	defer func() { _ = device.Close() }()
	w.terminal.Store(tty)
	w.serve(listener, func(tui net.Conn) { tty.Relay(tui, w.editorSocket()) })
	_, err = w.keeper.Spawn(keeper.Spec{
		Argv: []string{w.config.Tools.Nvim, "--remote-ui", "--server", socket},
		Env:  w.Environ(), Dir: w.Project(), Terminal: true,
	}, device, device, device)
	return err
}

func (e *Editor) resizeTerminal(ctx context.Context, tty *terminal.Terminal, size [2]int) error {
	if err := tty.Resize(size[0], size[1]); err != nil {
		return err
	}
	return e.world.Wait(ctx, func(ctx context.Context) error {
		var now [2]int
		if err := e.Lua(ctx, "return { vim.o.columns, vim.o.lines }", &now); err != nil {
			return err
		}
		if now != size {
			return fmt.Errorf("the editor is still %d columns by %d rows", now[0], now[1])
		}
		_, err := e.mode(ctx)
		return err
	})
}

// catchUp brings a terminal's screen up to date. An attached UI's always is.
func (w *World) catchUp(ctx context.Context) error {
	tty := w.terminal.Load()
	if tty == nil || w.screenFrozen.Load() {
		return nil
	}
	// The editor's own channel tells of its end.
	if err := tty.CatchUp(ctx); !errors.Is(err, terminal.ErrEnded) {
		return err
	}
	return nil
}
