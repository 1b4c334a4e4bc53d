package piwatch

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Notice is what an extension gave to ctx.ui.notify, without its colours.
type Notice struct {
	// Level is "info", "warning" or "error".
	Level, Text string
}

func (n Notice) String() string { return n.Level + ": " + n.Text }

// Notices returns those of every Pi, oldest first.
func (w *Watcher) Notices() (notices []Notice) {
	for _, each := range w.log.entries("notice") {
		notices = append(notices, Notice{Level: each.Name, Text: ansi.Strip(each.Text)})
	}
	return notices
}

// Event is what an extension has emitted on pi.events. Data is JSON.
type Event struct{ Channel, Data string }

// Events returns those of every Pi, oldest first.
func (w *Watcher) Events() (events []Event) {
	for _, each := range w.log.entries("event") {
		events = append(events, Event{Channel: each.Name, Data: each.Text})
	}
	return events
}

// Said is all that has been heard of one Pi.
type Said struct {
	Pid int
	// Records are the lines of RPC mode, or the like events of a Pi in a terminal.
	Records []Record
	// Log is what went to its console or to its standard error, without colours.
	Log string
}

// Said returns that of every Pi, oldest first.
func (w *Watcher) Said() (all []Said) {
	logs := map[int][]string{}
	for _, each := range w.log.entries("output") {
		logs[each.Pid] = append(logs[each.Pid], each.Text)
	}
	for _, pi := range w.Ends.processes() {
		said := Said{Pid: pi.pid, Log: strings.Join(logs[pi.pid], "")}
		if rpc := w.Find(pi.pid); rpc != nil {
			said.Records = rpc.Records()
			said.Log = rpc.Stderr()
		} else if link := w.LinkOf(pi.pid); link != nil {
			said.Records = link.allRecords()
		}
		said.Log = ansi.Strip(said.Log)
		all = append(all, said)
	}
	return all
}

// EndOfLog returns the last lines of Log, each with its line feed.
func (s Said) EndOfLog() string {
	const maxLines = 15
	const maxBytes = 4000
	text := strings.TrimSpace(s.Log)
	lines := slices.Collect(strings.Lines(strings.ToValidUTF8(text[max(0, len(text)-maxBytes):], "")))
	if len(lines) == 0 {
		return ""
	}
	return strings.Join(lines[max(0, len(lines)-maxLines):], "") + "\n"
}
