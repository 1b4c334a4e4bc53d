// Package wait has what the parts of a world need in order to wait for events, and not for time.
package wait

import (
	"context"
	"errors"
)

// Rest says how much may be left open when nothing is in flight.
type Rest int

const (
	// Idle leaves nothing open.
	Idle Rest = iota
	// Settled allows what waits for the scenario: a held reply, a dialog, a picker.
	Settled
	// Paused also allows a running tool or shell command.
	Paused
)

// Waiter is the world, as a part that waits sees it. harness.World describes the methods.
type Waiter interface {
	Wait(ctx context.Context, check func(context.Context) error) error
	AtRest(ctx context.Context, rest Rest) error
}

// ErrForKey marks the error of a call that timed out because its program waits for a key.
var ErrForKey = errors.New("waits for a key")

type finalError struct{ error }

func (e finalError) Unwrap() error { return e.error }

// Final marks an error that no further waiting can mend. A wait returns it at once.
func Final(err error) error { return finalError{err} }

// IsFinal reports whether Final has marked the error.
func IsFinal(err error) bool { return errors.As(err, new(finalError)) }

// IsClosed looks at a channel without waiting for it.
func IsClosed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}
