package model

import (
	"context"
	"iter"
	"time"
	"unicode/utf8"
)

// Delta is a chunk of a reply.
type Delta struct {
	// Block counts the parts of the reply from 0. Only a KindCall has a Tool.
	Block      int
	Kind, Tool string
	Text       string
}

// Deliver sends a reply to its client. It must use up the deltas before it acts on a failure or a fault.
type Deliver func(reply Reply, deltas iter.Seq[Delta])

// Play answers a request that did not come through the socket. The deltas wait at a hold, and at a stall until ctx ends.
func (s *Script) Play(ctx context.Context, request Request, deliver Deliver) {
	reply, open := s.begin(request)
	defer s.end(open)
	deliver(reply.Reply, func(yield func(Delta) bool) {
		sent := 0
		pass := func(block, end int) bool {
			if reply.hold != nil && reply.hold.Block == block && reply.hold.bytes == end {
				s.held(open, sent)
				select {
				case <-open.released:
				case <-ctx.Done():
				}
			}
			return ctx.Err() == nil
		}
		if !pass(-1, 0) {
			return
		}
		for delta, end := range reply.deltas {
			if sent++; !yield(delta) || !pass(delta.Block, end) {
				return
			}
			time.Sleep(reply.pace)
		}
		if reply.Fault.Stall {
			s.update(func() { open.stalled = true })
			s.held(open, sent)
			<-ctx.Done()
		}
	})
}

// deltas yields each chunk and where in its block it ends. There is one more cut at the hold.
func (r *scripted) deltas(yield func(Delta, int) bool) {
	for i, part := range r.blocks() {
		for start, end := 0, 0; start < len(part.Text); start = end {
			for range r.deltaSize() {
				_, size := utf8.DecodeRuneInString(part.Text[end:])
				end += size
			}
			if r.hold != nil && r.hold.Block == i && start < r.hold.bytes {
				end = min(end, r.hold.bytes)
			}
			if !yield(Delta{Block: i, Kind: part.Kind, Tool: part.Tool, Text: part.Text[start:end]}, end) {
				return
			}
		}
	}
}
