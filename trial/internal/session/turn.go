package session

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"pivi/internal/pi/pirpc"
	"pivi/trial/internal/task"
)

// joinTime is how long deltas gather before they are shown as one event.
const joinTime = 100 * time.Millisecond

// turn is one prompt and all that follows from it.
type turn struct {
	*session
	section section

	started, settled bool
	// stopping is set once Pi is to abort, and fires if it takes too long.
	stopping  <-chan time.Time
	cancelled bool
	// failure ends the turn, and fatal the trial.
	failure, fatal error
	// modelError may yet be mended by a retry.
	modelError error
}

// event holds the fields of Pi's events that a turn shows.
type event struct {
	Message struct{ Role, StopReason, ErrorMessage string }
	Update  struct {
		Type, Content string
		Delta         json.RawMessage
	} `json:"assistantMessageEvent"`
	ToolName string
	Args     struct{ Path, OldText, NewText string }
	Result   struct{ Content []struct{ Text string } }
	IsError  bool
	Data     struct{ Disposition string }
	// Of a retry.
	ErrorMessage string
}

// play returns once Pi has settled, and so when no tool is running, or once Pi is lost.
func (s *session) play(ctx context.Context, number int, prompt string) *turn {
	t := &turn{session: s, section: section{display: s.display, limits: s.limits}}
	before := s.source()
	s.display.mark(fmt.Sprint("working;", number))
	s.display.line(cyan, fmt.Sprintf("── turn %d ──", number))
	s.display.line(bold, "> "+prompt)
	// A failed write shows as the end of Pi's events.
	_ = s.pi.client.Send("prompt", nil, pirpc.Fields{"message": prompt})
	t.follow(ctx)

	t.section.endText()
	t.failure = cmp.Or(t.failure, t.section.overflow, t.modelError)
	s.display.gap()
	outcome := "done"
	switch {
	case t.fatal != nil:
		outcome = "stopped"
	case t.failure != nil:
		outcome = "stopped"
		s.display.line(red, "Stopped: "+t.failure.Error())
	case t.cancelled:
		outcome = "cancelled"
		s.display.line(yellow, "Cancelled. That used up this prompt.")
	}
	change := "unchanged"
	if s.source() != before {
		change = "changed"
	}
	s.display.line(cyan, fmt.Sprintf("── turn %d closed, %s %s", number, task.Source, change))
	s.display.mark(fmt.Sprintf("closed;%d;%s", number, outcome))
	return t
}

func (t *turn) follow(ctx context.Context) {
	join := time.NewTicker(joinTime)
	defer join.Stop()
	overtime := time.After(t.limits.Turn)
	ended := ctx.Done()
	for !t.settled {
		select {
		case record, open := <-t.pi.events:
			if !open {
				t.fatal = t.pi.died()
				return
			}
			t.take(record)
		case <-join.C:
			t.section.flush()
		case key := <-t.input.keys():
			if key.cancels() {
				t.cancelled = true
				t.stop()
			}
		case <-overtime:
			t.failure = limitReached(spell(t.limits.Turn) + " a turn")
			t.stop()
		case <-ended:
			t.fatal = context.Cause(ctx)
			ended = nil
			t.stop()
		case <-t.stopping:
			_ = t.pi.program.End()
			t.fatal = cmp.Or(t.fatal, errors.New("the trial's Pi did not stop when told to, and was killed"))
			return
		}
		if t.section.overflow != nil {
			t.stop()
		}
	}
}

func (t *turn) stop() {
	if t.stopping == nil {
		t.stopping = time.After(stopTime)
		t.abortIfDue()
	}
}

// abortIfDue waits for the run to start, since an abort before that finds nothing to stop.
func (t *turn) abortIfDue() {
	if t.started && t.stopping != nil {
		_ = t.pi.client.Send("abort", nil, nil)
	}
}

func (t *turn) take(record pirpc.Record) {
	var e event
	_ = json.Unmarshal(record.Raw, &e) // A model's arguments may have any type. The other fields are still filled.
	switch record.Type {
	case "response":
		if record.Command == "prompt" && !record.Success {
			t.failure = errors.New("the prompt was refused: " + record.Error)
			t.settled = true
		} else if e.Data.Disposition == "handled" {
			t.settled = true
		}
	case "agent_start":
		t.started = true
		t.abortIfDue()
	case "agent_settled":
		t.settled = true
	case "message_end":
		t.section.endText()
		if e.Message.Role == "assistant" {
			t.modelError = nil
			if e.Message.StopReason == "error" && t.stopping == nil {
				t.modelError = errors.New("the model failed: " + e.Message.ErrorMessage)
			}
		}
	case "extension_error":
		t.section.notice("The tools failed: " + record.Error)
	default:
		t.section.show(record.Type, e)
	}
}
