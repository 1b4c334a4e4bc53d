package piwatch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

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
		begun.err = link.Ask(context.WithoutCancel(ctx), "act", pirpc.Fields{"name": wanted.Name, "text": wanted.Text, "data": wanted.Data}, nil)
		close(begun.done)
		w.config.Changes.Fire()
	}()
	if err := w.config.Waiter.Wait(ctx, paused); err != nil {
		return err
	}
	// A Pi that ends over it is for the exit guard to judge.
	if !wait.IsClosed(begun.done) || begun.err == nil || errors.Is(begun.err, pirpc.ErrClosed) {
		return nil
	}
	return fmt.Errorf("cannot %s: %s", wanted.Name, strings.TrimPrefix(begun.err.Error(), "act was refused: "))
}

func (w *Watcher) actionsAtRest(streams []model.Stream) error {
	for _, begun := range w.actions {
		if wait.IsClosed(begun.done) || w.hasDialog(begun.link) {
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
	return link.hasDialog() || (rpc != nil && len(rpc.Dialogs()) > 0)
}
