package neovim

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync/atomic"

	"pivi/harness"
	"pivi/internal/term/screen"
	"pivi/internal/term/terminal"
)

// ui is what the editor draws on: the grid of an attached UI, or else a terminal.
type ui struct {
	columns, rows int
	grid          screen.Grid
	terminal      atomic.Pointer[terminal.Remote]
	// frozen is set for the take-down, so that a report shows the scenario's own last screen.
	frozen atomic.Bool
}

func (u *ui) frame() screen.Frame {
	if tty := u.terminal.Load(); tty != nil {
		return tty.Frame()
	}
	return u.grid.Frame()
}

// catchUp brings a terminal's screen up to date. An attached UI's always is.
func (u *ui) catchUp(ctx context.Context) error {
	tty := u.terminal.Load()
	if tty == nil || u.frozen.Load() {
		return nil
	}
	// The editor's own channel tells of its end.
	if err := tty.CatchUp(ctx); !errors.Is(err, terminal.ErrEnded) {
		return err
	}
	return nil
}

// attachTerminal gives the editor Neovim's own terminal UI, which is always a process of its own.
func (e *Editor) attachTerminal(ctx context.Context) error {
	box := e.world.Sandbox()
	socket := box.Join("tui.sock")
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return err
	}
	tty, device, err := terminal.OpenRemote(e.ui.columns, e.ui.rows, e.world.Changes().Fire)
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	e.ui.terminal.Store(tty)
	box.Programs.Serve(listener, func(tui net.Conn) { tty.Relay(tui, e.socket()) })
	_, err = box.Programs.StartInTerminal([]string{e.world.Config().Tools.Nvim, "--remote-ui", "--server", socket}, device, tty.Close)
	_ = device.Close() // The program has its own copy.
	if err != nil {
		return err
	}
	return e.ui.catchUp(ctx)
}

func (t *Target) resize(ctx context.Context, size harness.Size) error {
	// Neovim would quietly use another size.
	if size.Columns < 12 || size.Rows < 3 || size.Columns > 1000 || size.Rows > 1000 {
		return fmt.Errorf("the editor cannot be %d columns by %d rows: give 12 to 1000 by 3 to 1000", size.Columns, size.Rows)
	}
	t.ui.columns = size.Columns
	t.ui.rows = size.Rows
	if t.editor == nil {
		return nil
	}
	if tty := t.ui.terminal.Load(); tty != nil {
		return t.editor.resizeTerminal(ctx, tty, size)
	}
	return t.world.Wait(ctx, func(ctx context.Context) error {
		if columns, rows := t.ui.frame().Size(); columns == size.Columns && rows == size.Rows {
			return nil
		}
		if err := t.editor.call(ctx, 0, "nvim_ui_try_resize", nil, size.Columns, size.Rows); err != nil {
			return err
		}
		return errors.New("the screen has not taken its new size")
	})
}

func (e *Editor) resizeTerminal(ctx context.Context, tty *terminal.Remote, size harness.Size) error {
	if err := tty.Resize(size.Columns, size.Rows); err != nil {
		return err
	}
	return e.world.Wait(ctx, func(ctx context.Context) error {
		var now [2]int
		if err := e.Lua(ctx, "return { vim.o.columns, vim.o.lines }", &now); err != nil {
			return err
		}
		if now != [2]int{size.Columns, size.Rows} {
			return fmt.Errorf("the editor is still %d columns by %d rows", now[0], now[1])
		}
		_, err := e.mode(ctx)
		return err
	})
}
