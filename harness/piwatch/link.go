package piwatch

import (
	"context"
	"encoding/json"
	"net"
	"slices"
	"sync"
	"time"

	"pivi/harness/wait"
	"pivi/internal/pi/pirpc"
	"pivi/internal/proc/procs"
)

// linkSocket is in the sandbox's root. node/link.ts is the other end.
const linkSocket = "link.sock"

// Link is the connection to the harness's own extension inside one Pi, of any mode.
type Link struct {
	Pid    int
	client *pirpc.Client

	mu sync.Mutex
	// records and dialogs come only from a Pi in a terminal, which has no other way to tell of them.
	records []Record
	dialogs map[string]bool
}

func (w *Watcher) acceptLink(conn net.Conn) {
	defer func() { _ = conn.Close() }()
	link := &Link{dialogs: map[string]bool{}}
	connected := make(chan struct{})
	link.client = pirpc.New(conn, conn, func(record pirpc.Record) {
		<-connected
		w.received(link, record)
		w.config.Changes.Fire()
	})
	close(connected)
	<-link.client.Done()
}

func (w *Watcher) received(link *Link, record pirpc.Record) {
	switch record.Type {
	case "response":
	case "hello":
		var hello struct{ Pid int }
		_ = json.Unmarshal(record.Raw, &hello) // It has a Type, so it has been parsed before.
		link.Pid = hello.Pid
		w.mu.Lock()
		defer w.mu.Unlock()
		w.links = append(w.links, link)
	default:
		link.add(record)
		w.mu.Lock()
		onDialog := w.onDialog
		w.mu.Unlock()
		if record.IsDialog() && onDialog != nil {
			onDialog(link, record)
		}
	}
}

func (l *Link) add(record pirpc.Record) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.records = append(l.records, Record{At: time.Now(), Type: record.Type, Line: record.Raw})
	switch record.Type {
	case "extension_ui_request":
		l.dialogs[string(record.ID)] = true
	case "extension_ui_closed":
		delete(l.dialogs, string(record.ID))
	}
}

// OnDialog takes a function that is told of each dialog that opens in a terminal, on any goroutine.
func (w *Watcher) OnDialog(opened func(*Link, pirpc.Record)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.onDialog = opened
}

// LinkOf is nil until that Pi has begun to load its extensions.
func (w *Watcher) LinkOf(pid int) *Link {
	links := w.allLinks()
	if at := slices.IndexFunc(links, func(link *Link) bool { return link.Pid == pid }); at >= 0 {
		return links[at]
	}
	return nil
}

// linkIsOnItsWay covers a Pi whose first answers in RPC mode have overtaken its hello.
func (w *Watcher) linkIsOnItsWay(pid int) bool {
	_, opened := w.log.last(pid, "session")
	return opened && w.LinkOf(pid) == nil && procs.Alive(pid)
}

func (w *Watcher) allLinks() []*Link {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.links)
}

// HasLentTerminal reports whether that Pi has stopped its terminal interface, other than to quit.
func (w *Watcher) HasLentTerminal(pid int) bool {
	last, _ := w.log.last(pid, "terminal")
	return last.Name == "lent"
}

// Ask puts a question, and decodes its answer unless that is nil.
func (l *Link) Ask(ctx context.Context, question string, fields pirpc.Fields, answer any) error {
	data, err := l.client.Call(ctx, question, fields)
	if err != nil || answer == nil {
		return err
	}
	return json.Unmarshal(data, answer)
}

// Answer gives a dialog its item or its text, or nil to cancel it.
func (l *Link) Answer(dialog pirpc.Record, text *string) {
	_ = l.client.Send("answer", dialog.ID, pirpc.Fields{"text": text}) // A Pi that has ended asks nothing.
}

// IsOpen reports whether the dialog still waits for its answer.
func (l *Link) IsOpen(dialog pirpc.Record) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.dialogs[string(dialog.ID)] && !l.ended()
}

func (l *Link) hasDialog() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.dialogs) > 0
}

func (l *Link) ended() bool { return wait.IsClosed(l.client.Done()) }

func (l *Link) allRecords() []Record {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clip(l.records)
}

func (w *Watcher) terminalRecords() (count int) {
	for _, link := range w.allLinks() {
		count += len(link.allRecords())
	}
	return count
}
