package harness

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"pivi/internal/pi/shim"
	"pivi/internal/term/screen"
)

// calm is how much may be left open in a world that is at rest.
type calm int

const (
	// idle leaves nothing open.
	idle calm = iota
	// settled allows what waits for the scenario: a held reply, a dialog, a picker.
	settled
	// paused also allows a running tool or shell command.
	paused
)

// Settle waits until nothing is in flight: every key is consumed, every Pi has started, answered
// and gone quiet, and the editor has handled all that it was sent. A held reply, an open dialog
// and an open picker count as settled. It starts nothing.
func (w *World) Settle(ctx context.Context) error {
	return w.Wait(ctx, func(ctx context.Context) error { return w.rest(ctx, settled) })
}

// WaitPaused waits as Settle does, but a tool may still be running, as one that waits for the user.
func (w *World) WaitPaused(ctx context.Context) error {
	return w.Wait(ctx, func(ctx context.Context) error { return w.rest(ctx, paused) })
}

// Idle waits until a Pi has been started, the world is settled, and nothing is held or open.
func (w *World) Idle(ctx context.Context) error {
	return w.Wait(ctx, func(ctx context.Context) error {
		if err := w.rest(ctx, idle); err != nil {
			return err
		}
		if len(w.Pis())+len(w.oneShotPids()) == 0 {
			return errors.New("no Pi has been started")
		}
		return nil
	})
}

// CatchUp lets a run that is under way get as far as a scripted hold, so that the keys which follow
// meet that hold however slowly Pi starts. With no hold ahead it does nothing.
func (w *World) CatchUp(ctx context.Context) error {
	return w.Wait(ctx, func(ctx context.Context) error {
		if w.editor == nil || !w.script.HoldAhead() {
			return nil
		}
		// The keys may be the answer that the editor waits for.
		if now, err := w.editor.mode(ctx); err == nil && now.Blocking {
			return nil
		}
		return w.rest(ctx, paused)
	})
}

// SettledScreens settles, and returns RecentScreens. A text that is absent is absent from them all.
func (w *World) SettledScreens(ctx context.Context) ([]screen.Frame, error) {
	editor, err := w.Editor(ctx)
	if err != nil {
		return nil, err
	}
	err = w.Settle(ctx)
	return w.RecentScreens(), errors.Join(err, editor.Running())
}

// rest looks at the Pis and the editor in turn, and succeeds if nothing moved meanwhile. The
// editor is asked twice: it reads what Pi sent before its first answer, and redraws after it.
func (w *World) rest(ctx context.Context, level calm) error {
	first, err := w.pisAtRest(level)
	if err != nil {
		return err
	}
	for range 2 {
		if err := w.editorAtRest(ctx, level); err != nil {
			return err
		}
		stamp, err := w.pisAtRest(level)
		if err != nil {
			return err
		}
		if stamp != first {
			return errors.New("the editor and Pi are still exchanging records")
		}
	}
	if open := w.openPickers(); level == idle && len(open) > 0 {
		return fmt.Errorf("the picker %v is open", open[0])
	}
	return nil
}

// pisAtRest returns a stamp that grows with everything that a Pi, the model or a picker does.
func (w *World) pisAtRest(level calm) (int, error) {
	streams, version := w.script.Streams()
	pis := w.Pis()
	if d := w.direct; d != nil && d.child(w).Pid == 0 && !isClosed(d.done) {
		return 0, errors.New("a Pi is starting")
	}
	stamp := version + len(pis) + w.pickers.stamp()
	for _, stream := range streams {
		if !stream.Held {
			return 0, errors.New("the model is replying")
		} else if level == idle {
			return 0, errors.New("the model is holding a reply")
		}
	}
	oneShots, err := w.oneShotsAtRest(streams)
	if err != nil {
		return 0, err
	}
	stamp += oneShots
	var errs []error
	for _, pi := range pis {
		rest := shim.Rest{Dialog: level >= settled, Tool: level >= paused, Version: version}
		for _, stream := range streams {
			if stream.Pid == pi.Pid {
				rest.Held, rest.Deltas = true, stream.Deltas
			}
		}
		own, err := pi.Busy(rest)
		if stamp += own; err != nil {
			errs = append(errs, fmt.Errorf("the Pi with pid %d %w", pi.Pid, err))
		}
	}
	if w.direct != nil && errs == nil {
		errs = append(errs, w.dialogsShown())
	}
	return stamp, errors.Join(errs...)
}

// dialogsShown checks that the editor-less Pi's dialogs have got as far as the pickers.
func (w *World) dialogsShown() error {
	if len(w.direct.child(w).Dialogs()) > len(w.openPickers()) {
		return errors.New("a dialog is opening")
	}
	return nil
}

func (w *World) editorAtRest(ctx context.Context, level calm) error {
	e := w.editor
	if e == nil || e.Ended() {
		return nil
	}
	var state struct {
		Scheduled   int   `msgpack:"scheduled"`
		Busy        bool  `msgpack:"busy"`
		Descendants []int `msgpack:"descendants"`
	}
	mode, err := e.mode(ctx)
	if err == nil && mode.Blocking && mode.Mode == confirmMode && level >= settled {
		return nil
	}
	if err == nil {
		err = e.helper(ctx, &state, "activity", "state", w.config.Hooks.Busy)
	}
	if err == nil {
		err = w.catchUp(ctx)
	}
	switch {
	case e.Ended():
		return errors.New("the editor has just ended")
	case errors.As(err, new(*LuaError)):
		return Final(fmt.Errorf("the plugin's busy probe failed: %w", err))
	case err != nil:
		return err
	case state.Scheduled > 0:
		return errors.New("the editor has callbacks scheduled")
	case state.Busy:
		return errors.New("the plugin has work queued")
	case slices.ContainsFunc(state.Descendants, w.startsPi):
		return errors.New("a Pi is starting")
	}
	return nil
}
