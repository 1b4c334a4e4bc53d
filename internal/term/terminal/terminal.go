// Package terminal is a pseudo-terminal with a screen, for Neovim's terminal UI or Pi's to run in.
package terminal

import (
	"context"
	"errors"
	"fmt"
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

// ErrEnded means that the program has ended, or has lost its editor.
var ErrEnded = errors.New("the terminal UI has ended")

// mark is the title by which a program says that its screen is whole.
const mark = "pivi-e2e-probe"

const maxKept = 64 << 20

// Terminal is safe for concurrent use.
type Terminal struct {
	master  *os.File
	changed func()
	// live takes a picture of each frame, and not only at a mark.
	live    bool
	ended   chan struct{}
	end     func()
	workers sync.WaitGroup
	frame   atomic.Pointer[screen.Frame]

	mu         sync.Mutex
	emulator   *vt.Emulator
	bracketing bool
	// drawing is true inside a synchronized update.
	drawing  bool
	written  []byte
	bells    int
	marks    int64
	nextMark chan struct{}
}

// Open returns a terminal that takes a picture of each frame, and the device for its program, which the caller
// closes. changed is called when there may be something new to see.
func Open(columns, rows int, changed func()) (*Terminal, *os.File, error) {
	return open(columns, rows, changed, true)
}

func open(columns, rows int, changed func(), live bool) (*Terminal, *os.File, error) {
	master, device, err := pty.Open()
	if err != nil {
		return nil, nil, err
	}
	t := &Terminal{
		master: master, changed: changed, live: live, emulator: vt.NewEmulator(columns, rows),
		ended: make(chan struct{}), nextMark: make(chan struct{}),
	}
	t.end = sync.OnceFunc(func() { close(t.ended) })
	t.frame.Store(&screen.Frame{})
	if err := t.Resize(columns, rows); err != nil {
		return nil, nil, errors.Join(err, master.Close(), device.Close())
	}
	t.emulator.SetCallbacks(vt.Callbacks{
		Title:       t.titled,
		Bell:        func() { t.bells++ },
		EnableMode:  func(mode ansi.Mode) { t.setMode(mode, true) },
		DisableMode: func(mode ansi.Mode) { t.setMode(mode, false) },
	})
	clampMargins(t.emulator)
	t.workers.Go(t.display)
	t.workers.Go(t.answerQueries)
	return t, device, nil
}

// setMode is called with the lock held.
func (t *Terminal) setMode(mode ansi.Mode, on bool) {
	switch mode {
	case ansi.ModeBracketedPaste:
		t.bracketing = on
	case ansi.ModeSynchronizedOutput:
		t.drawing = on
	}
}

func (t *Terminal) display() {
	defer t.end()
	// The emulator's own Close races with its Read.
	if answers, ok := t.emulator.InputPipe().(io.Closer); ok {
		defer func() { _ = answers.Close() }()
	}
	output := make([]byte, 64<<10)
	var mender stringMender
	for {
		n, err := t.master.Read(output)
		t.mu.Lock()
		if t.live && len(t.written) < maxKept {
			t.written = append(t.written, output[:n]...)
		}
		mender.mend(output[:n])
		_, _ = t.emulator.Write(output[:n]) // It fails only when closed.
		if t.live && !t.drawing && n > 0 {
			t.takePicture()
		}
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

// titled is called with the lock held.
func (t *Terminal) titled(title string) {
	if title != mark {
		return
	}
	t.takePicture()
	t.marks++
	close(t.nextMark)
	t.nextMark = make(chan struct{})
}

func (t *Terminal) takePicture() {
	cursor := t.emulator.CursorPosition()
	frame := screen.Frame{Cursor: screen.Position{Row: cursor.Y, Col: cursor.X}}
	for y := range t.emulator.Height() {
		frame.Rows = append(frame.Rows, t.row(y))
	}
	if before := t.frame.Swap(&frame); before.Text() != frame.Text() {
		t.changed()
	}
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

// Frame returns the newest picture.
func (t *Terminal) Frame() screen.Frame { return *t.frame.Load() }

// AwaitMarks waits until the program has set the title to the mark that many times. The picture then has all that came before.
func (t *Terminal) AwaitMarks(ctx context.Context, count int64) error {
	for {
		t.mu.Lock()
		seen := t.marks
		next := t.nextMark
		t.mu.Unlock()
		if seen >= count {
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

// Write sends bytes as a keyboard would. It waits while the program is too far behind.
func (t *Terminal) Write(ctx context.Context, input string) error {
	written := make(chan struct{})
	t.workers.Go(func() {
		if _, err := t.master.WriteString(input); err == nil {
			close(written)
		}
	})
	return t.await(ctx, written)
}

// Written returns all that the program has written, control sequences too.
func (t *Terminal) Written() (string, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.written) >= maxKept {
		return "", fmt.Errorf("the terminal has had more than the limit of %d MiB", maxKept>>20)
	}
	return string(t.written), nil
}

// Bells counts how often the program has rung the bell.
func (t *Terminal) Bells() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.bells
}

// Bracketing reports whether the program has asked for bracketed pastes, as one does while it reads keys.
func (t *Terminal) Bracketing() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.bracketing
}

// Pasted returns text as xterm pastes it: a line ends in CR, and brackets go round it if the program asked for them.
func (t *Terminal) Pasted(text string) string {
	text = strings.NewReplacer("\r\n", "\r", "\n", "\r").Replace(text)
	if t.Bracketing() {
		return ansi.BracketedPasteStart + text + ansi.BracketedPasteEnd
	}
	return text
}

// Resize changes the size, and so signals the program.
func (t *Terminal) Resize(columns, rows int) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.emulator.Resize(columns, rows)
	return pty.Setsize(t.master, &pty.Winsize{Cols: uint16(columns), Rows: uint16(rows)})
}

// Close frees the terminal once its program has ended, and its device is closed.
func (t *Terminal) Close() {
	_ = t.master.Close()
	t.workers.Wait()
}
