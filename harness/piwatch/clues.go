package piwatch

import (
	"encoding/json"
	"fmt"
	"time"

	"pivi/harness/fault"
	"pivi/internal/proc/procs"
)

// StrayClue is the label of the clue that has StrayOutput.
const StrayClue = "Pi's output that is no record"

// Unfinished lists the handlers and tools that run, the commands that have no answer and the replies that are held.
func (w *Watcher) Unfinished() (lines []string) {
	for _, handler := range w.log.unfinished(w.log.entries("handler")) {
		if procs.Alive(handler.Pid) {
			lines = append(lines, "a handler of "+handler.Name)
		}
	}
	for _, call := range w.Calls.running() {
		lines = append(lines, fmt.Sprintf("the tool %q, for %v, with %s", call.Name, time.Since(call.time()).Round(time.Second/10), call.Text))
	}
	for _, pi := range w.Running() {
		for _, command := range pi.Unanswered() {
			lines = append(lines, fmt.Sprintf("the command %s, which Pi has not answered", command.Raw))
		}
	}
	streams, _ := w.config.Script.Streams()
	for _, stream := range streams {
		if stream.Held {
			lines = append(lines, "a reply that the model holds")
		}
	}
	return lines
}

// Clues has what the Pis have said so far that may explain a failure. A clue may have no lines.
func (w *Watcher) Clues() []fault.Clue {
	return []fault.Clue{
		{Label: "Trust", Lines: w.trustClue()},
		{Label: "Notices", Lines: w.noticeLines()},
		{Label: StrayClue, Lines: w.StrayOutput()},
	}
}

func (w *Watcher) trustClue() []string {
	if !w.untrusted() {
		return nil
	}
	return []string{`The project is not trusted, so Pi has not loaded its .pi or .agents folder. "the project is trusted" changes that.`}
}

func (w *Watcher) noticeLines() (lines []string) {
	for _, notice := range w.Notices() {
		lines = append(lines, notice.String())
	}
	return lines
}

// StrayOutput returns the lines on the standard output of a Pi in RPC mode that are no records, or have text before one.
func (w *Watcher) StrayOutput() (lines []string) {
	for _, pi := range w.All() {
		for _, record := range pi.Records() {
			if !record.ToPi && len(record.Line) > 0 && (record.Type == "" || !json.Valid(record.Line)) {
				lines = append(lines, string(record.Line))
			}
		}
	}
	return lines
}
