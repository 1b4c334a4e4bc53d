package harness

import (
	"context"
	"errors"

	"pivi/internal/pi/model"
)

type (
	// Script is the scripted model's replies to come, and its requests so far.
	Script = model.Script
	// Reply is one answer of the model.
	Reply = model.Reply
	// Call is a tool call in a Reply.
	Call = model.Call
	// Request is one call of the model.
	Request = model.Request
	// Message is one message of a Request.
	Message = model.Message
)

// Model returns the script that every Pi of this world plays.
func (w *World) Model() *Script { return w.script }

// WaitHeld waits until a reply is held, and all that was typed or streamed so far has arrived.
func (w *World) WaitHeld(ctx context.Context) error {
	return w.Wait(ctx, func(ctx context.Context) error {
		if err := w.rest(ctx, paused); err != nil {
			return err
		}
		streams, _ := w.script.Streams()
		if len(streams) == 0 {
			return errors.New("the model is not holding a reply")
		}
		return nil
	})
}

// Release does WaitHeld, and then lets the oldest held reply go on.
func (w *World) Release(ctx context.Context) error {
	if err := w.WaitHeld(ctx); err != nil {
		return err
	}
	w.acting()
	if !w.script.Release() {
		return errors.New("the held reply was aborted before it could be released")
	}
	return nil
}
