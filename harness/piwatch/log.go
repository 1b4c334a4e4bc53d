package piwatch

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"pivi/harness/fault"
)

// logName is a file in the sandbox's root. Each Pi appends its own lines: node/ has what they hold.
const logName = "monitor.log"

var (
	ownFrame = regexp.MustCompile(`/harness/[0-9a-f]{12}/\w+\.ts:`)
	pisFrame = regexp.MustCompile(`/pi-coding-agent/dist/|[ (]node:|\((<anonymous>|index \d+)\)$`)
)

// entry is a line of the log.
type entry struct {
	// Kind is "session", "call", "result", "error", "stack", "notice", "output", "event", "command", "command over",
	// "work", "work over", "handler", "handler over", "wait", "wait over", "terminal", "broken pipe", "quit", "shutdown", "crash" or "exit".
	Kind                         string
	Pid, Code                    int
	At                           int64
	ID, Name, Event, Text, Stack string

	Untrusted, Failed, Aborted, Nested, InRun, MidCall bool
	// These are of a stack. node/monitor.ts says what they mean.
	Mistake, Slip, InHandler bool

	// cause is the "stack" entry of an error or a failed result, if its Pi has logged one.
	cause *entry
}

// time is the end of the millisecond, so that it never comes before what caused it.
func (e entry) time() time.Time { return time.UnixMilli(e.At + 1) }

// frames gives those of the cause, each on a line of its own, without the harness's and those of Pi's that
// led to the extension.
func (e entry) frames() string {
	if e.cause == nil {
		return ""
	}
	var frames []string
	for line := range strings.SplitSeq(e.cause.Stack, "\n") {
		if strings.HasPrefix(line, "    at ") && !ownFrame.MatchString(line) {
			frames = append(frames, "\n"+line)
		}
	}
	for i, frame := range slices.Backward(frames) {
		if !pisFrame.MatchString(frame) {
			return strings.Join(frames[:i+1], "")
		}
	}
	return strings.Join(frames, "")
}

// monitorLog reads the log as it grows.
type monitorLog struct {
	file      *os.File
	offset    int64
	byKind    map[string][]entry
	stacks    map[int][]*entry // by pid
	over      map[span]bool
	readError error
}

// span names a command, a piece of work or a wait.
type span struct {
	kind string
	pid  int
	id   string
}

func newMonitorLog(file *os.File) *monitorLog {
	return &monitorLog{file: file, byKind: map[string][]entry{}, stacks: map[int][]*entry{}, over: map[span]bool{}}
}

// entries returns those of a kind, oldest first. The caller must not change the list.
func (l *monitorLog) entries(kind string) []entry {
	l.readNew()
	return l.byKind[kind]
}

// last returns the newest entry of a kind from one Pi.
func (l *monitorLog) last(pid int, kind string) (entry, bool) {
	for _, each := range slices.Backward(l.entries(kind)) {
		if each.Pid == pid {
			return each, true
		}
	}
	return entry{}, false
}

// unfinished leaves out those of begun that have an end. An end's kind is theirs and " over".
func (l *monitorLog) unfinished(begun []entry) (open []entry) {
	for _, each := range begun {
		if !l.over[span{each.Kind + " over", each.Pid, each.ID}] {
			open = append(open, each)
		}
	}
	return open
}

func (l *monitorLog) readNew() {
	if l.file == nil {
		return
	}
	added, err := io.ReadAll(io.NewSectionReader(l.file, l.offset, math.MaxInt64-l.offset))
	whole := added[:bytes.LastIndexByte(added, '\n')+1]
	l.offset += int64(len(whole))
	for line := range bytes.Lines(whole) {
		var next entry
		if broken := json.Unmarshal(line, &next); broken != nil {
			err = errors.Join(err, broken)
			continue
		}
		l.add(next)
	}
	if err != nil && l.readError == nil {
		l.readError = fmt.Errorf("what a Pi noted of itself cannot be read: %w", err)
	}
}

func (l *monitorLog) add(next entry) {
	if next.Kind == "stack" {
		l.stacks[next.Pid] = append(l.stacks[next.Pid], &next)
		return
	}
	if next.Kind == "error" || next.Failed {
		// A Pi logs a stack before the failure that it leads to.
		for _, thrown := range slices.Backward(l.stacks[next.Pid]) {
			if strings.Contains(next.Text, thrown.Text) {
				next.cause = thrown
				break
			}
		}
	}
	if strings.HasSuffix(next.Kind, " over") {
		l.over[span{next.Kind, next.Pid, next.ID}] = true
	}
	l.byKind[next.Kind] = append(l.byKind[next.Kind], next)
}

// close keeps what has been read.
func (l *monitorLog) close() {
	l.readNew()
	_ = l.file.Close() // It was only read.
	l.file = nil
}

// ExtensionError is one that a Pi has reported.
type ExtensionError struct {
	// Fault has the message and its stack.
	Fault   fault.Fault
	Message string
	Pid     int
}

// ExtensionErrors returns those so far, oldest first.
func (w *Watcher) ExtensionErrors() (found []ExtensionError) {
	for _, thrown := range w.log.entries("error") {
		if thrown.MidCall && w.Calls.refusable {
			continue
		}
		source := fmt.Sprintf("Pi reported an error of the extension %s in %s", thrown.Name, thrown.Event)
		if thrown.Name == "" {
			source = "Pi had an error in " + thrown.Event
		}
		found = append(found, ExtensionError{
			Fault:   fault.Fault{Source: source, Text: thrown.Text + thrown.frames(), At: thrown.time()},
			Message: thrown.Text,
			Pid:     thrown.Pid,
		})
	}
	return found
}
