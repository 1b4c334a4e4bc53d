package harness

import (
	"context"
	"errors"
	"fmt"
	"time"

	"pivi/harness/wait"
)

// Wait is the one way to wait. It calls check now and after each event (a screen flush, a record
// of Pi's, a request to the model) until check returns nil or a final error. At the deadline it returns
// check's last error, which should say what was expected and what was seen.
//
// A hit-enter prompt is dismissed, but only after check has had a look at it.
func (w *World) Wait(ctx context.Context, check func(context.Context) error) error {
	return w.waitUpTo(ctx, w.config.Timeout, check)
}

func (w *World) waitUpTo(ctx context.Context, timeout time.Duration, check func(context.Context) error) error {
	bounded, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	last := errors.New("there was no time left to wait")
	looked := false
	look := func() bool {
		err := check(bounded)
		if mismatch := w.pickers.mismatch(); err != nil && mismatch != nil {
			err = wait.Final(fmt.Errorf("%w\n%w", mismatch, err))
		}
		// A look that the deadline cut short says less than the one before it.
		if err == nil || !looked || bounded.Err() == nil || errors.Is(err, wait.ErrForKey) {
			last = err
			looked = true
		}
		return err == nil || wait.IsFinal(err)
	}
	over := w.changes.Until(bounded, func() bool { return look() || w.lookAtPrompts(bounded, look) })
	switch {
	case over:
		return last
	case ctx.Err() != nil:
		return fmt.Errorf("%w: %w", context.Cause(ctx), last)
	}
	return fmt.Errorf("after %v: %w", timeout, last)
}

// lookAtPrompts reports whether look succeeds while a target is at a prompt. If it does not, the prompt is dismissed.
func (w *World) lookAtPrompts(ctx context.Context, look func() bool) bool {
	for _, target := range targetsThatAre[Modal](w) {
		if target.AtPrompt(ctx) {
			if look() {
				return true
			}
			target.Dismiss(ctx)
		}
	}
	return false
}
