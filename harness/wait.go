package harness

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

// Some changes announce themselves to nobody: a variable in the editor, a file, a process that is
// not our child. A wait also looks again this often.
const heartbeat = 25 * time.Millisecond

// signal wakes all who wait for the next change.
type signal struct {
	mu   sync.Mutex
	next chan struct{}
}

func (s *signal) fire() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next != nil {
		close(s.next)
		s.next = nil
	}
}

func (s *signal) upcoming() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next == nil {
		s.next = make(chan struct{})
	}
	return s.next
}

// until calls check now and after each change, until it returns true or ctx ends.
func (s *signal) until(ctx context.Context, check func() bool) bool {
	beat := time.NewTicker(heartbeat)
	defer beat.Stop()
	for ctx.Err() == nil {
		changed := s.upcoming()
		if check() {
			return true
		}
		select {
		case <-changed:
		case <-beat.C:
		case <-ctx.Done():
		}
	}
	return false
}

type finalError struct{ error }

func (e finalError) Unwrap() error { return e.error }

// Final marks an error that no further waiting can mend. Wait returns it at once.
func Final(err error) error { return finalError{err} }

// Wait is the one way to wait. It calls check now and after each event (a screen flush, a record
// of Pi's, a request to the model) until check returns nil. At the deadline it returns check's
// last error, which should say what was expected and what was seen.
//
// A hit-enter prompt is dismissed, but only after check has had a look at it.
func (w *World) Wait(ctx context.Context, check func(context.Context) error) error {
	bounded, cancel := context.WithTimeout(ctx, w.config.Timeout)
	defer cancel()
	last := errors.New("there was no time left to wait")
	looked := false
	look := func() bool {
		err := check(bounded)
		if mismatch := w.pickers.mismatch(); err != nil && mismatch != nil {
			err = Final(fmt.Errorf("%w\n%w", mismatch, err))
		}
		// A look that the deadline cut short says less than the one before it.
		if err == nil || !looked || bounded.Err() == nil || errors.Is(err, errBlocked) {
			last, looked = err, true
		}
		return err == nil || errors.As(err, new(finalError))
	}
	over := w.changes.until(bounded, func() bool {
		if look() {
			return true
		}
		if w.editor == nil || !w.editor.atPrompt(bounded) {
			return false
		}
		if look() {
			return true
		}
		w.editor.dismiss(bounded)
		return false
	})
	switch {
	case over:
		return last
	case ctx.Err() != nil:
		return fmt.Errorf("%w: %w", context.Cause(ctx), last)
	}
	return fmt.Errorf("after %v: %w", w.config.Timeout, last)
}
