package model

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

// Script holds the replies to come and the requests so far. One script serves every Pi.
type Script struct {
	changed func()

	mu       sync.Mutex
	queue    []*scripted
	last     *scripted
	thinking string
	holds    []string
	requests []Request
	streams  []*stream
	version  int
	frozen   bool

	fallback Fallback
}

type scripted struct {
	Reply
	hold *position
	pace time.Duration
}

// NewScript returns an empty script. changed is called whenever a reply starts, stops or ends.
func NewScript(changed func()) *Script { return &Script{changed: changed} }

// Add puts a reply at the end of the script.
func (s *Script) Add(reply Reply) error {
	reply.Calls = slices.Clone(reply.Calls)
	for i, call := range reply.Calls {
		var err error
		if reply.Calls[i], err = call.compacted(); err != nil {
			return err
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	reply.Thinking = s.thinking + reply.Thinking
	s.thinking = ""
	s.last = &scripted{Reply: reply}
	s.queue = append(s.queue, s.last)
	s.attachHold(s.last)
	return nil
}

// Think gives the next reply that is added some thinking.
func (s *Script) Think(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.thinking != "" {
		s.thinking += "\n\n"
	}
	s.thinking += text
}

// AlsoCall adds a call to the reply that was added last.
func (s *Script) AlsoCall(call Call) error {
	call, err := call.compacted()
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Contains(s.queue, s.last) {
		return errors.New("there is no reply for this call to join: script a reply or a call first")
	}
	s.last.Calls = append(s.last.Calls, call)
	s.attachHold(s.last)
	return nil
}

// Hold stops a reply at the end of the text after, or before its first chunk if after is empty.
// It takes the next reply with that text to be added or to go out, whichever happens first.
func (s *Script) Hold(after string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.holds = append(s.holds, after)
}

// HoldAhead reports whether a hold is scripted for a reply that has not gone out.
func (s *Script) HoldAhead() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.holds) > 0 || slices.ContainsFunc(s.queue, func(reply *scripted) bool { return reply.hold != nil })
}

// ReleaseOldest lets the oldest held reply go on, and reports whether there was one.
func (s *Script) ReleaseOldest() bool {
	s.mu.Lock()
	at := slices.IndexFunc(s.streams, func(open *stream) bool { return open.Held })
	if at >= 0 {
		s.streams[at].Held = false
		close(s.streams[at].released)
		s.version++
	}
	s.mu.Unlock()
	s.changed()
	return at >= 0
}

// Requests returns the calls of the model so far, oldest first.
func (s *Script) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Unused describes what was scripted and has not gone out.
func (s *Script) Unused() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var unused []string
	for _, reply := range s.queue {
		unused = append(unused, reply.String())
	}
	if s.thinking != "" {
		unused = append(unused, fmt.Sprintf("the thinking %q, which no reply followed", s.thinking))
	}
	for _, after := range s.holds {
		if after == "" {
			unused = append(unused, "a hold, which no reply followed")
		} else {
			unused = append(unused, fmt.Sprintf("a hold after %q, which no reply contained", after))
		}
	}
	return unused
}

// Stream is a reply on its way to a Pi.
type Stream struct {
	Pid  int
	Held bool
	// Deltas counts the chunks that went out before the hold.
	Deltas int
}

type stream struct {
	Stream
	released chan struct{}
}

// Streams returns the replies on their way, and a number that grows with each change to them.
func (s *Script) Streams() (streams []Stream, version int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, open := range s.streams {
		streams = append(streams, open.Stream)
	}
	return streams, s.version
}

// Freeze ends the script: later requests are refused, and are not recorded.
func (s *Script) Freeze() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.frozen = true
}

func (s *Script) attachHold(reply *scripted) {
	if reply.hold != nil {
		return
	}
	for i, after := range s.holds {
		if at, found := reply.locate(after); found {
			reply.hold = &at
			s.holds = slices.Delete(s.holds, i, i+1)
			return
		}
	}
}

// take records a request and removes the first reply that may answer it. The lock is held.
func (s *Script) take(request Request) *scripted {
	reply := &scripted{Reply: Reply{Failure: "The scripted model has no reply for this request."}}
	if s.frozen {
		return reply
	}
	at := slices.IndexFunc(s.queue, func(next *scripted) bool {
		return strings.Contains(request.Prompt, next.WhenSent)
	})
	if at >= 0 {
		reply = s.queue[at]
		s.queue = slices.Delete(s.queue, at, at+1)
	} else if s.fallback != nil {
		reply.Reply, reply.pace = s.fallback(request)
	}
	if at >= 0 || s.fallback != nil {
		s.attachHold(reply)
		request.Reply = &reply.Reply
	}
	request.At = time.Now()
	s.requests = append(s.requests, request)
	return reply
}

func (s *Script) update(change func()) {
	s.mu.Lock()
	change()
	s.version++
	s.mu.Unlock()
	s.changed()
}
