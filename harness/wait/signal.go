package wait

import (
	"context"
	"sync"
	"time"
)

// Some changes raise no event: a variable in the editor, a file, a process that is not our child.
// So a wait also looks again this often.
const pollInterval = 25 * time.Millisecond

// firstPoll is sooner, since most of those changes are a few milliseconds away.
const firstPoll = 3 * time.Millisecond

// Signal wakes all who wait for the next change. It is safe for concurrent use.
type Signal struct {
	mu   sync.Mutex
	next chan struct{}
}

// Fire announces a change.
func (s *Signal) Fire() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next != nil {
		close(s.next)
		s.next = nil
	}
}

func (s *Signal) upcoming() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next == nil {
		s.next = make(chan struct{})
	}
	return s.next
}

// Until calls check now and after each change, until it returns true or ctx ends.
func (s *Signal) Until(ctx context.Context, check func() bool) bool {
	for pause := firstPoll; ctx.Err() == nil; {
		changed := s.upcoming()
		if check() {
			return true
		}
		select {
		case <-changed:
		case <-time.After(pause):
			pause = min(2*pause, pollInterval)
		case <-ctx.Done():
		}
	}
	return false
}
