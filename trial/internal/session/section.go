package session

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"pivi/trial/internal/task"
)

// halfPair is the end of a JSON string that was cut inside a surrogate pair.
var halfPair = regexp.MustCompile(`(?i)\\ud[89ab][0-9a-f]{2}$`)

// section shows what happens in a turn, within the turn's limits. It only ever appends.
type section struct {
	display *display
	limits  task.Limits

	events, blocks int
	// overflow is the limit that was passed. Nothing more is shown then.
	overflow error

	// Of the text that streams now: the deltas still as JSON, then what is decoded but held back.
	deltas   []byte
	held     strings.Builder
	style    string
	streamed bool
	begun    bool
}

func (s *section) show(kind string, e event) {
	switch kind {
	case "message_start":
		if e.Message.Role == "user" || e.Message.Role == "assistant" {
			s.count(&s.blocks, s.limits.Blocks, "blocks")
		}
	case "message_update":
		s.update(e)
	case "tool_execution_start":
		if s.count(&s.blocks, s.limits.Blocks, "blocks") && s.admit() {
			s.call(e)
		}
	case "tool_execution_end":
		if s.admit() {
			s.result(e)
		}
	case "auto_retry_start":
		s.notice("Pi tries again after: " + e.ErrorMessage)
	}
}

func (s *section) count(counter *int, limit int, unit string) bool {
	if *counter++; *counter > limit && s.overflow == nil {
		s.overflow = limitReached(fmt.Sprintf("%d %s a turn", limit, unit))
	}
	return s.overflow == nil
}

func (s *section) admit() bool { return s.count(&s.events, s.limits.Events, "display events") }

func (s *section) notice(text string) {
	if s.admit() {
		s.display.line(yellow, text)
	}
}

func (s *section) update(e event) {
	switch e.Update.Type {
	case "text_start":
		s.endText()
	case "thinking_start":
		s.endText()
		s.style = dim
	case "text_delta", "thinking_delta":
		if quoted := e.Update.Delta; len(quoted) > 2 {
			s.deltas = append(s.deltas, quoted[1:len(quoted)-1]...)
			s.streamed = true
		}
	case "text_end", "thinking_end":
		if !s.streamed {
			s.held.WriteString(e.Update.Content)
		}
		s.endText()
	}
}

// flush shows the deltas so far, but for half a character, or a line with a sequence that may not be whole yet.
func (s *section) flush() {
	if len(s.deltas) == 0 || halfPair.Match(s.deltas) {
		return
	}
	text := s.takeText()
	if lastLine := strings.LastIndexByte(text, '\n') + 1; strings.Contains(text[lastLine:], "\x1b") {
		s.held.WriteString(text[lastLine:])
		text = text[:lastLine]
	}
	s.write(text)
}

func (s *section) endText() {
	s.write(s.takeText())
	s.style = ""
	s.streamed = false
	s.begun = false
}

func (s *section) takeText() string {
	var decoded string
	_ = json.Unmarshal(fmt.Appendf(nil, `"%s"`, s.deltas), &decoded) // Each piece came from a valid string.
	text := s.held.String() + decoded
	s.held.Reset()
	s.deltas = s.deltas[:0]
	return text
}

func (s *section) write(text string) {
	if text == "" || !s.admit() {
		return
	}
	if !s.begun {
		s.display.gap()
		s.begun = true
	}
	s.display.text(s.style, text)
}

func (s *section) call(e event) {
	s.display.gap()
	s.display.line(bold+blue, strings.TrimSpace("● "+e.ToolName+" "+s.clip(e.Args.Path)))
	if e.ToolName != task.Replace {
		return
	}
	for line := range strings.Lines(s.clip(e.Args.OldText)) {
		s.display.line(red, "- "+line)
	}
	for line := range strings.Lines(s.clip(e.Args.NewText)) {
		s.display.line(green, "+ "+line)
	}
}

// clip cuts an argument that is too long to be accepted anyway.
func (s *section) clip(text string) string {
	if characters := []rune(text); len(characters) > s.limits.SourceUnits {
		return string(characters[:40]) + "…"
	}
	return text
}

func (s *section) result(e event) {
	var text string
	if len(e.Result.Content) > 0 { // The trial's tools return one part, as Pi's refusals do.
		text = e.Result.Content[0].Text
	}
	switch {
	case e.IsError:
		s.display.line(red, text)
		s.display.mark("erred")
	case e.ToolName == task.Test:
		s.testRun(text)
	case e.ToolName == task.Replace:
		s.display.line(dim, text)
		s.display.mark("edited")
	default:
		s.display.line(dim, text)
	}
}

// testRun shows a run's output, whose last line the tool itself wrote.
func (s *section) testRun(text string) {
	lastLine := strings.LastIndexByte(text, '\n') + 1
	s.display.mark("run")
	for line := range strings.Lines(text[:lastLine]) {
		style := ""
		if strings.HasPrefix(line, "FAIL") {
			style = red
		}
		s.display.line(style, line)
	}
	style := red
	verdict := "failed"
	if text[lastLine:] == "exit 0" {
		style = green
		verdict = "passed"
	}
	s.display.line(bold+style, text[lastLine:])
	s.display.mark("ran;" + verdict)
}
