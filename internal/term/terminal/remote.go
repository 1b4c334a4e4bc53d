package terminal

import (
	"bytes"
	"context"
	"errors"
	"net"
	"os"
	"sync"
	"sync/atomic"

	"github.com/vmihailenco/msgpack/v5"
)

// A probe goes the whole way round, behind every key and ahead of nothing that was drawn:
//
//	terminal --OSC--> TUI --term event--> relay --nvim_get_mode--> editor
//	terminal <-title- TUI <--set_title--- relay <----response----- editor
//
// The editor answers nvim_get_mode even at a prompt, and sees nothing else of the probe.
const (
	probeSequence = "\x1b]7777;" + mark + "\x1b\\"
	probeID       = uint32(0xffffffff)
)

var (
	probeRequest, _ = msgpack.Marshal([]any{0, probeID, "nvim_get_mode", []any{}})
	probeResponse   = []byte{0x94, 1, 0xce, 0xff, 0xff, 0xff, 0xff} // [1, probeID, ...
	probeTitle, _   = msgpack.Marshal([]any{2, "redraw", []any{
		[]any{"set_title", []any{mark}}, []any{"flush", []any{}},
	}})
)

// Remote is a terminal for Neovim's terminal UI, whose picture is as of the last CatchUp.
type Remote struct {
	*Terminal
	attached   chan struct{}
	attach     func()
	probesSent atomic.Int64
}

// OpenRemote is Open for a Remote.
func OpenRemote(columns, rows int, changed func()) (*Remote, *os.File, error) {
	terminal, device, err := open(columns, rows, changed, false)
	t := &Remote{Terminal: terminal, attached: make(chan struct{})}
	t.attach = sync.OnceFunc(func() { close(t.attached) })
	return t, device, err
}

// CatchUp waits until the screen shows all that the editor has drawn.
func (t *Remote) CatchUp(ctx context.Context) error {
	// Until the TUI has attached, the device may still echo its input.
	if err := t.await(ctx, t.attached); err != nil {
		return err
	}
	number := t.probesSent.Add(1)
	if _, err := t.master.WriteString(probeSequence); err != nil {
		return ErrEnded
	}
	return t.AwaitMarks(ctx, number)
}

// Send writes bytes as a keyboard would, and waits until the editor has them or has ended.
func (t *Remote) Send(ctx context.Context, input string) error {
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

// Relay passes messages between the TUI and the editor until one of them ends.
func (t *Remote) Relay(tui net.Conn, editorSocket string) {
	defer t.end()
	defer func() { _ = tui.Close() }()
	editor, err := net.Dial("unix", editorSocket)
	if err != nil {
		return
	}
	t.workers.Go(func() {
		defer func() { _ = editor.Close() }()
		pass(tui, editor, func(message []byte) []byte {
			if bytes.Contains(message, []byte("\x1b]7777;"+mark)) {
				return probeRequest
			}
			return message
		})
	})
	pass(editor, tui, func(message []byte) []byte {
		if bytes.HasPrefix(message, probeResponse) {
			return probeTitle
		}
		t.attach()
		t.changed()
		return message
	})
}

func pass(from, to net.Conn, replace func([]byte) []byte) {
	messages := msgpack.NewDecoder(from)
	for {
		message, err := messages.DecodeRaw()
		if err != nil {
			return
		}
		// A side that has ended also ends the other direction, and with it the relay.
		_, _ = to.Write(replace(message))
	}
}
