package harness

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"pivi/internal/pi/pirpc"
)

// Clue is one kind of thing that may have made a scenario fail.
type Clue struct {
	Label string
	Lines []string
}

// clues says what is still running or open, and what has been said so far. It asks nothing of the editor or of Pi,
// which may hang.
func (w *World) clues() []Clue {
	clues := []Clue{
		{"Still running", w.stillRunning()},
		{"Still open", w.stillOpen()},
		{"Trust", w.trustClue()},
		{"Notices", w.fromRecords(notice)},
		{"Pi's output that is no record", w.fromRecords(strayOutput)},
	}
	return slices.DeleteFunc(clues, func(clue Clue) bool { return len(clue.Lines) == 0 })
}

func (w *World) stillRunning() (lines []string) {
	for _, call := range w.runningTools() {
		lines = append(lines, fmt.Sprintf("the tool %q, for %v, with %s", call.Name, time.Since(call.time()).Round(time.Second/10), call.Text))
	}
	for _, pi := range w.Pis() {
		for _, command := range pi.Unanswered() {
			if pi.Alive() {
				lines = append(lines, fmt.Sprintf("the command %s, which Pi has not answered", command.Raw))
			}
		}
	}
	streams, _ := w.script.Streams()
	for _, stream := range streams {
		if stream.Held {
			lines = append(lines, "a reply that the model holds")
		}
	}
	return lines
}

func (w *World) stillOpen() (lines []string) {
	for _, pi := range w.Pis() {
		for _, dialog := range pi.Dialogs() {
			if pi.Alive() && (w.direct == nil || w.direct.pid != pi.Pid) {
				lines = append(lines, fmt.Sprintf("the %s dialog %v", dialog.Method, pickerOf(dialog)))
			}
		}
	}
	for _, picker := range w.openPickers() {
		lines = append(lines, fmt.Sprintf("the picker or dialog %v", picker))
	}
	return lines
}

func (w *World) trustClue() []string {
	if !w.distrusted() {
		return nil
	}
	return []string{`The project is not trusted, so Pi has not loaded its .pi or .agents folder. "the project is trusted" changes that.`}
}

func (w *World) fromRecords(line func(Record) string) (lines []string) {
	for _, pi := range w.Pis() {
		for _, record := range pi.Records() {
			if text := line(record); !record.ToPi && text != "" {
				lines = append(lines, text)
			}
		}
	}
	return lines
}

func notice(record Record) string {
	var fields struct{ Method, Message, NotifyType string }
	if record.Type != "extension_ui_request" || json.Unmarshal(record.Line, &fields) != nil || fields.Method != "notify" {
		return ""
	}
	return strings.TrimPrefix(fields.NotifyType+": "+fields.Message, ": ")
}

func strayOutput(record Record) string {
	if record.Type != "" {
		return ""
	}
	return string(record.Line)
}

// pickerOf is how a dialog of Pi's looks as a picker.
func pickerOf(dialog pirpc.Record) Picker {
	if dialog.Method == "confirm" {
		return Picker{Title: strings.TrimSpace(dialog.Title + "\n" + dialog.Text()), Items: []string{"Yes", "No"}}
	}
	return Picker{Title: dialog.Title, Items: dialog.Options, Input: dialog.Method != "select"}
}
