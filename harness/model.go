package harness

import (
	"context"
	"errors"
	"net"

	"pivi/harness/sandbox"
	"pivi/harness/wait"
	"pivi/internal/pi/model"
)

type (
	// Reply is one answer of the model.
	Reply = model.Reply
	// Call is a tool call in a Reply.
	Call = model.Call
	// Request is one call of the model.
	Request = model.Request
)

// Model is the scripted model: its replies to come, and its requests so far.
type Model struct {
	*model.Script
	waiter   wait.Waiter
	timeline *Timeline
}

func (m *Model) serveIn(box *sandbox.Sandbox) error {
	socket := box.Join("model.sock")
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return err
	}
	box.Setenv(model.SocketVariable, socket)
	box.Programs.Serve(listener, m.Serve)
	return nil
}

// WaitHeld waits until a reply is held, and all that was typed or streamed so far has arrived.
func (m *Model) WaitHeld(ctx context.Context) error {
	return m.waiter.Wait(ctx, func(ctx context.Context) error {
		if err := m.waiter.AtRest(ctx, wait.Paused); err != nil {
			return err
		}
		if streams, _ := m.Streams(); len(streams) == 0 {
			return errors.New("the model is not holding a reply")
		}
		return nil
	})
}

// Release does WaitHeld, and then lets the oldest held reply go on.
func (m *Model) Release(ctx context.Context) error {
	if err := m.WaitHeld(ctx); err != nil {
		return err
	}
	m.timeline.MarkAction()
	if !m.ReleaseOldest() {
		return errors.New("the held reply was aborted before it could be released")
	}
	return nil
}
