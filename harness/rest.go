package harness

import (
	"context"
	"errors"
	"fmt"

	"pivi/harness/wait"
)

// Settle waits until nothing is in flight: every key is consumed, every Pi has started, answered
// and gone quiet, and each target has handled all that it was sent. A held reply, an open dialog
// and an open picker count as settled. It starts nothing.
func (w *World) Settle(ctx context.Context) error { return w.WaitForRest(ctx, wait.Settled) }

// Idle waits until a Pi has been started, the world is settled, and nothing is held or open.
func (w *World) Idle(ctx context.Context) error {
	return w.Wait(ctx, func(ctx context.Context) error {
		if err := w.AtRest(ctx, wait.Idle); err != nil {
			return err
		}
		if !w.pis.AnyStarted() {
			return errors.New("no Pi has been started")
		}
		return nil
	})
}

// WaitForRest waits until AtRest succeeds.
func (w *World) WaitForRest(ctx context.Context, rest wait.Rest) error {
	return w.Wait(ctx, func(ctx context.Context) error { return w.AtRest(ctx, rest) })
}

// WaitForStart waits until a Pi that has just been started is up, asks something or has ended. It has the time of
// several waits, since Pi compiles an extension when it first loads it.
func (w *World) WaitForStart(ctx context.Context) error {
	const waits = 4
	return w.waitUpTo(ctx, waits*w.config.Timeout, func(ctx context.Context) error { return w.AtRest(ctx, wait.Paused) })
}

// AtRest succeeds if nothing is in flight, and no more is open than this kind of rest allows.
func (w *World) AtRest(ctx context.Context, rest wait.Rest) error {
	if w.unattended == nil {
		if err := w.unmoved(ctx, rest); err != nil {
			return err
		}
		if open := w.pickers.Open(); rest == wait.Idle && len(open) > 0 {
			return fmt.Errorf("the picker %v is open", open[0].Picker)
		}
		return nil
	}
	if err := w.unmoved(ctx, wait.Paused); err != nil {
		return err
	}
	if err := w.cancelDialog(ctx, w.unmoved(ctx, wait.Settled) == nil); err != nil {
		return err
	}
	return w.unmoved(ctx, rest)
}

// unmoved looks at the Pis and the targets in turn, and succeeds if nothing moved meanwhile. A
// target is asked twice: an editor reads what Pi sent before its first answer, and redraws after it.
func (w *World) unmoved(ctx context.Context, rest wait.Rest) error {
	first, err := w.pisAtRest(rest)
	if err != nil {
		return err
	}
	for range 2 {
		for _, target := range targetsThatAre[Target](w) {
			if err := target.AtRest(ctx, rest); err != nil {
				return err
			}
		}
		stamp, err := w.pisAtRest(rest)
		if err != nil {
			return err
		}
		if stamp != first {
			return errors.New("the editor and Pi are still exchanging records")
		}
	}
	return nil
}

// pisAtRest returns a stamp that grows with everything that a Pi, the model or a picker does.
func (w *World) pisAtRest(rest wait.Rest) (int, error) {
	pickers := w.pickers.stamp()
	pis, err := w.pis.AtRest(rest)
	return pickers + pis, err
}
