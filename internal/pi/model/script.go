package model

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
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
	usage    *Usage
	values   values
	holds    []string
	requests []Request
	streams  []*stream
	version  int
	latency  time.Duration
	frozen   bool

	catalog Catalog
	// unseen describes the changes to the catalog since the last start of a Pi.
	unseen []string

	fallback Fallback
}

type scripted struct {
	Reply
	// values are those that were named before the reply.
	values values
	hold   *position
	// after is the text that hold was found by.
	after string
	pace  time.Duration
}

// NewScript returns an empty script. changed is called whenever a reply starts, stops or ends.
func NewScript(changed func()) *Script {
	return &Script{changed: changed, catalog: Catalog{Models: slices.Clone(builtIn)}}
}

// Add puts a reply at the end of the script.
func (s *Script) Add(reply Reply) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	reply.Calls = slices.Clone(reply.Calls)
	for i, call := range reply.Calls {
		var err error
		if reply.Calls[i], err = s.values.template(call); err != nil {
			return err
		}
	}
	reply.Thinking = s.thinking + reply.Thinking
	reply.Usage = cmp.Or(reply.Usage, s.usage)
	s.thinking = ""
	s.usage = nil
	s.values.noteUse(reply)
	s.last = &scripted{Reply: reply, values: s.values}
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

// Use gives the next reply that is added its tokens.
func (s *Script) Use(usage Usage) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.usage != nil {
		return errors.New("the next reply has its tokens already: script that reply first")
	}
	s.usage = &usage
	return nil
}

// AlsoCall adds a call to the reply that was added last.
func (s *Script) AlsoCall(call Call) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	call, err := s.values.template(call)
	if err != nil {
		return err
	}
	if !slices.Contains(s.queue, s.last) {
		return errors.New("there is no reply for this call to join: script a reply or a call first")
	}
	s.last.Calls = append(s.last.Calls, call)
	s.last.values = s.values
	s.values.noteUse(s.last.Reply)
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

// HoldAhead reports whether a hold or a stall is scripted for a reply that has not gone out.
func (s *Script) HoldAhead() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.holds) > 0 || slices.ContainsFunc(s.queue, func(reply *scripted) bool { return reply.hold != nil || reply.Fault.Stall })
}

// ReleaseOldest lets the oldest held reply go on, and reports whether there was one.
func (s *Script) ReleaseOldest() bool {
	s.mu.Lock()
	at := slices.IndexFunc(s.streams, func(open *stream) bool { return open.Held && !open.stalled })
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
	if s.usage != nil {
		unused = append(unused, "a count of tokens, which no reply followed")
	}
	for _, value := range s.values {
		if !value.used {
			unused = append(unused, fmt.Sprintf("the value %q, since no later reply has %s", value.name, value.placeholder()))
		}
	}
	for _, change := range s.unseen {
		unused = append(unused, change+", after which no Pi started")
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
	// stalled is a hold that only its client ends.
	stalled bool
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
			reply.after = after
			s.holds = slices.Delete(s.holds, i, i+1)
			return
		}
	}
}

func (s *Script) update(change func()) {
	s.mu.Lock()
	change()
	s.version++
	s.mu.Unlock()
	s.changed()
}
