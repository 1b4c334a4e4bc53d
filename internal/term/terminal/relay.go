package terminal

import (
	"bytes"
	"net"

	"github.com/vmihailenco/msgpack/v5"
)

// A probe goes the whole way round, behind every key and ahead of nothing that was drawn:
//
//	terminal --OSC--> TUI --term event--> relay --nvim_get_mode--> editor
//	terminal <-title- TUI <--set_title--- relay <----response----- editor
//
// The editor answers nvim_get_mode even at a prompt, and sees nothing else of the probe.
const (
	probeName     = "pivi-e2e-probe"
	probeSequence = "\x1b]7777;" + probeName + "\x1b\\"
	probeID       = uint32(0xffffffff)
)

var (
	probeRequest, _ = msgpack.Marshal([]any{0, probeID, "nvim_get_mode", []any{}})
	probeResponse   = []byte{0x94, 1, 0xce, 0xff, 0xff, 0xff, 0xff} // [1, probeID, ...
	probeTitle, _   = msgpack.Marshal([]any{2, "redraw", []any{
		[]any{"set_title", []any{probeName}}, []any{"flush", []any{}},
	}})
)

// Relay passes messages between the TUI and the editor until one of them ends.
func (t *Terminal) Relay(tui net.Conn, editorSocket string) {
	defer t.end()
	defer func() { _ = tui.Close() }()
	editor, err := net.Dial("unix", editorSocket)
	if err != nil {
		return
	}
	t.workers.Go(func() {
		defer func() { _ = editor.Close() }()
		pass(tui, editor, func(message []byte) []byte {
			if bytes.Contains(message, []byte("\x1b]7777;"+probeName)) {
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
