package harness

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"os"

	"pivi/harness/sandbox"
	"pivi/harness/wait"
	"pivi/internal/pi/model"
	"pivi/internal/pi/wire"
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
	waiter     wait.Waiter
	timeline   *Timeline
	box        *sandbox.Sandbox
	userConfig bool
}

const socketName = "model.sock"

func (m *Model) serveIn(box *sandbox.Sandbox) error {
	m.box = box
	socket := box.Join(socketName)
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return err
	}
	box.Setenv(model.SocketVariable, socket)
	box.Programs.Serve(listener, m.Serve)
	return nil
}

// Declare gives the Pis that start from now on a model, or changes one that they have.
func (m *Model) Declare(declared model.Model) error {
	m.Script.Declare(declared)
	return m.writeCatalog()
}

// AddStandIn gives the Pis that start from now on a tool of that name, unless an extension does.
func (m *Model) AddStandIn(tool string) error {
	m.Script.AddStandIn(tool)
	return m.writeCatalog()
}

// ServeOver sends the Pis that start from now on to a server on a loopback port, through their own provider code.
func (m *Model) ServeOver(format wire.Format) error {
	address, err := m.box.Programs.ServeHTTP(wire.Handler(format, m.Play))
	if err != nil {
		return err
	}
	// With the user's own configuration, a provider would find the user's real key.
	if err := m.SetWire(model.Wire{URL: "http://" + address, API: format.API, OwnProviders: !m.userConfig}); err != nil {
		return err
	}
	return m.writeCatalog()
}

// writeCatalog replaces the file at once, since a Pi may be starting.
func (m *Model) writeCatalog() error {
	path := m.box.Join(socketName + model.CatalogSuffix)
	content, err := json.Marshal(m.Catalog())
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(path+".new", content, 0o600), os.Rename(path+".new", path))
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
		return errors.New("the held reply is a stall, or was aborted before it could be released")
	}
	return nil
}
