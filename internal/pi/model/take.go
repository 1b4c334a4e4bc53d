package model

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// SetLatency makes each reply from now on begin that long after its request.
func (s *Script) SetLatency(latency time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.latency = latency
}

// begin records a request, and opens the stream of its reply.
func (s *Script) begin(request Request) (reply *scripted, open *stream) {
	open = &stream{Stream: Stream{Pid: request.Pid}, released: make(chan struct{})}
	var latency time.Duration
	s.update(func() {
		reply = s.take(request)
		s.streams = append(s.streams, open)
		latency = s.latency
	})
	time.Sleep(latency)
	return reply, open
}

func (s *Script) held(open *stream, deltas int) {
	s.update(func() {
		open.Held = true
		open.Deltas = deltas
	})
}

func (s *Script) end(open *stream) {
	s.update(func() {
		s.streams = slices.DeleteFunc(s.streams, func(other *stream) bool { return other == open })
	})
}

// take records a request and removes the first reply that may answer it. The lock is held.
func (s *Script) take(request Request) *scripted {
	reply := &scripted{Reply: Reply{Failure: "The scripted model has no reply for this request."}}
	if s.frozen {
		return reply
	}
	if s.catalog.Wire != nil && request.HTTP == nil {
		request.Problem = "it did not come over HTTP, since its Pi started before the step that serves the model"
	}
	if request.Problem == "" {
		if chosen := s.choose(request); chosen != nil {
			if err := cmp.Or(chosen.refuseWire(request), s.fill(chosen, request)); err != nil {
				request.Problem = err.Error()
			} else {
				reply = chosen
				s.attachHold(reply)
				request.Reply = &reply.Reply
			}
		}
	}
	request.At = time.Now()
	s.requests = append(s.requests, request)
	return reply
}

func (s *Script) choose(request Request) *scripted {
	at := slices.IndexFunc(s.queue, func(next *scripted) bool {
		return strings.Contains(request.Prompt, next.WhenSent) && (next.Model == "" || next.Model == request.Model)
	})
	reply := &scripted{}
	switch {
	case at >= 0:
		reply = s.queue[at]
		s.queue = slices.Delete(s.queue, at, at+1)
	case s.fallback != nil:
		reply.Reply, reply.pace = s.fallback(request)
	default:
		return nil
	}
	return reply
}

// fill puts the values into a reply, and moves its hold along with the text.
func (s *Script) fill(reply *scripted, request Request) error {
	found, err := reply.values.find(reply.Reply, request)
	if err != nil || len(found) == 0 {
		return err
	}
	if reply.Reply, err = found.into(reply.Reply); err != nil || reply.hold == nil {
		return err
	}
	reply.hold = nil
	for _, after := range []string{found.intoText(reply.after, unescaped), found.intoText(reply.after, escaped)} {
		if at, located := reply.locate(after); located {
			reply.hold = &at
			return nil
		}
	}
	s.holds = append(s.holds, reply.after)
	return nil
}
