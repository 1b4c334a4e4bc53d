package piwatch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"pivi/harness/wait"
	"pivi/internal/pi/model"
	"pivi/internal/pi/pirpc"
)

// Action is something that a session can be made to do. node/actions.ts has the names, and what Text means for each.
type Action struct {
	Name, Text string
	Data       json.RawMessage
}

type action struct {
	name string
	link *Link
	// requests is how many the model had before it.
	requests int
	// outlasts means that its step ended first, at a dialog or a hold.
	outlasts bool
	accepted atomic.Bool
	done     chan struct{}
	err      error
}

// Act has the Pi that Look would ask do something. It returns once that is done, or waits at a dialog or a hold.
func (w *Watcher) Act(ctx context.Context, wanted Action) error {
	paused := func(ctx context.Context) error { return w.config.Waiter.AtRest(ctx, wait.Paused) }
	if err := w.config.Waiter.Wait(ctx, paused); err != nil {
		return err
	}
	link, err := w.current()
	if err != nil {
		return err
	}
	w.config.Acting()
	begun := &action{name: wanted.Name, link: link, requests: len(w.config.Script.Requests()), done: make(chan struct{})}
	w.actions = append(w.actions, begun)
	go func() {
		// It outlasts the step, and ends with the link at the latest.
		ctx := context.WithoutCancel(ctx)
		var number int
		begun.err = link.Ask(ctx, "act", pirpc.Fields{"name": wanted.Name, "text": wanted.Text, "data": wanted.Data}, &number)
		if begun.err == nil {
			begun.accepted.Store(true)
			w.config.Changes.Fire()
			begun.err = link.Ask(ctx, "outcome", pirpc.Fields{"action": number}, nil)
		}
		close(begun.done)
		w.config.Changes.Fire()
	}()
	if err := w.config.Waiter.Wait(ctx, paused); err != nil {
		return err
	}
	begun.outlasts = !wait.IsClosed(begun.done)
	if begun.outlasts {
		return nil
	}
	return begun.refusal()
}

// refusal is nil for a Pi that has ended over it, which the exit guard judges. The action must be done.
func (a *action) refusal() error {
	if a.err == nil || errors.Is(a.err, pirpc.ErrClosed) {
		return nil
	}
	_, cause, _ := strings.Cut(a.err.Error(), " was refused: ")
	return fmt.Errorf("cannot %s: %s", a.name, cmp.Or(cause, a.err.Error()))
}

func (w *Watcher) actionsAtRest(streams []model.Stream) error {
	for _, begun := range w.actions {
		if begun.outlasts && wait.IsClosed(begun.done) && begun.refusal() != nil {
			return wait.Final(begun.refusal())
		}
		if wait.IsClosed(begun.done) || (begun.accepted.Load() && w.hasDialog(begun.link)) {
			continue
		}
		// An older hold is one that the action is about to end.
		held := slices.ContainsFunc(streams, func(stream model.Stream) bool { return stream.Pid == begun.link.Pid })
		if !held || len(w.config.Script.Requests()) == begun.requests {
			return fmt.Errorf("the Pi with pid %d has yet to %s", begun.link.Pid, begun.name)
		}
	}
	return nil
}

func (w *Watcher) hasDialog(link *Link) bool {
	rpc := w.Find(link.Pid)
	return link.hasDialog() || w.Hosts(link.Pid) || (rpc != nil && len(rpc.Dialogs()) > 0)
}
