// Package terminal is a pseudo-terminal with a screen, for Neovim's own terminal UI to run in.
package terminal

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"

	"pivi/internal/term/screen"
)

// ErrEnded means that the TUI has lost its editor, or has ended itself.
var ErrEnded = errors.New("the terminal UI has ended")

// Terminal is safe for concurrent use.
type Terminal struct {
	master          *os.File
	changed         func()
	attached, ended chan struct{}
	attach, end     func()
	workers         sync.WaitGroup
	probesSent      atomic.Int64
	frame           atomic.Pointer[screen.Frame]

	mu         sync.Mutex
	emulator   *vt.Emulator
	bracketing bool
	probesBack int64
	nextProbe  chan struct{}
}

// Open returns a terminal and the device for its program, which the caller closes. changed is
// called when there may be something new to see.
func Open(columns, rows int, changed func()) (*Terminal, *os.File, error) {
	master, device, err := pty.Open()
	if err != nil {
		return nil, nil, err
	}
	t := &Terminal{
		master: master, changed: changed, emulator: vt.NewEmulator(columns, rows),
		attached: make(chan struct{}), ended: make(chan struct{}), nextProbe: make(chan struct{}),
	}
	t.attach = sync.OnceFunc(func() { close(t.attached) })
	t.end = sync.OnceFunc(func() { close(t.ended) })
	t.frame.Store(&screen.Frame{})
	if err := t.Resize(columns, rows); err != nil {
		return nil, nil, errors.Join(err, master.Close(), device.Close())
	}
	t.emulator.SetCallbacks(vt.Callbacks{
		Title:       t.titled,
		EnableMode:  func(mode ansi.Mode) { t.bracketing = t.bracketing || mode == ansi.ModeBracketedPaste },
		DisableMode: func(mode ansi.Mode) { t.bracketing = t.bracketing && mode != ansi.ModeBracketedPaste },
	})
	t.workers.Go(t.display)
	t.workers.Go(t.answerQueries)
	return t, device, nil
}

func (t *Terminal) display() {
	defer t.end()
	// The emulator's own Close races with its Read.
	if answers, ok := t.emulator.InputPipe().(io.Closer); ok {
		defer func() { _ = answers.Close() }()
	}
	output := make([]byte, 64<<10)
	for {
		n, err := t.master.Read(output)
		t.mu.Lock()
		_, _ = t.emulator.Write(output[:n]) // It fails only when closed.
		t.mu.Unlock()
		if err != nil {
			return
		}
	}
}

func (t *Terminal) answerQueries() {
	_, _ = io.Copy(t.master, t.emulator)
	// The emulator blocks on an answer that nobody takes.
	_, _ = io.Copy(io.Discard, t.emulator)
}

// titled takes the picture when a probe is back, as only then is it known to be whole. The lock is held.
func (t *Terminal) titled(title string) {
	if title != probeName {
		return
	}
	cursor := t.emulator.CursorPosition()
	frame := screen.Frame{Cursor: screen.Position{Row: cursor.Y, Col: cursor.X}}
	for y := range t.emulator.Height() {
		frame.Rows = append(frame.Rows, t.row(y))
	}
	if before := t.frame.Swap(&frame); before.Text() != frame.Text() {
		t.changed()
	}
	t.probesBack++
	close(t.nextProbe)
	t.nextProbe = make(chan struct{})
}

func (t *Terminal) row(y int) []screen.Cell {
	row := make([]screen.Cell, t.emulator.Width())
	var style screen.Style
	for x := range row {
		cell := t.emulator.CellAt(x, y)
		// The right half of a wide character has no style of its own.
		if cell.Content != "" {
			style = screen.StyleOf(cell.Style)
		}
		row[x] = screen.Cell{Text: cell.Content, Style: style}
	}
	return row
}

// Frame returns the screen as of the last CatchUp.
func (t *Terminal) Frame() screen.Frame { return *t.frame.Load() }

// CatchUp waits until the screen shows all that the editor has drawn.
func (t *Terminal) CatchUp(ctx context.Context) error {
	// Until the TUI has attached, the device may still echo its input.
	if err := t.await(ctx, t.attached); err != nil {
		return err
	}
	number := t.probesSent.Add(1)
	if _, err := t.master.WriteString(probeSequence); err != nil {
		return ErrEnded
	}
	for {
		t.mu.Lock()
		back := t.probesBack
		next := t.nextProbe
		t.mu.Unlock()
		if back >= number {
			return nil
		}
		if err := t.await(ctx, next); err != nil {
			return err
		}
	}
}

func (t *Terminal) await(ctx context.Context, event <-chan struct{}) error {
	select {
	case <-event:
		return nil
	case <-t.ended:
		return ErrEnded
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Send writes bytes as a keyboard would, and waits until the editor has them or has ended.
func (t *Terminal) Send(ctx context.Context, input string) error {
	if _, err := t.master.WriteString(input); err != nil {
		return ErrEnded
	}
	// The TUI passes a probe on ahead of the keys that it read together with it, so it takes two.
	err := t.CatchUp(ctx)
	if err == nil {
		err = t.CatchUp(ctx)
	}
	if errors.Is(err, ErrEnded) {
		return nil
	}
	return err
}

// Paste sends text as xterm does: a line ends in CR, and brackets go round it if the program asked for them.
func (t *Terminal) Paste(ctx context.Context, text string) error {
	text = strings.NewReplacer("\r\n", "\r", "\n", "\r").Replace(text)
	t.mu.Lock()
	if t.bracketing {
		text = ansi.BracketedPasteStart + text + ansi.BracketedPasteEnd
	}
	t.mu.Unlock()
	return t.Send(ctx, text)
}

// Resize changes the size, and so signals the program.
func (t *Terminal) Resize(columns, rows int) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.emulator.Resize(columns, rows)
	return pty.Setsize(t.master, &pty.Winsize{Cols: uint16(columns), Rows: uint16(rows)})
}

// Close frees the terminal once its program and the relay have ended.
func (t *Terminal) Close() {
	_ = t.master.Close()
	t.workers.Wait()
}
