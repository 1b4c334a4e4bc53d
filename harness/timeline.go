package harness

import (
	"slices"
	"time"

	"pivi/internal/term/screen"
)

// Event is a moment of a scenario. The model's requests and Pi's records carry their own times.
type Event struct {
	At time.Time
	// Kind is "editor", "pi", "picker", DismissedPrompt or AnsweredPrompt for the harness's own events.
	Kind string
	Text string
	// Screen has no rows before the editor has started.
	Screen screen.Frame
}

// Screen returns what the editor last showed, also after it has ended. It starts nothing.
func (w *World) Screen() screen.Frame {
	if tty := w.terminal.Load(); tty != nil {
		return tty.Frame()
	}
	return w.grid.Frame()
}

// RecentScreens returns the screen of each hit-enter prompt that was dismissed since keys were
// last sent, and then the screen of now. A text that is shown is in one of them.
func (w *World) RecentScreens() []screen.Frame {
	var frames []screen.Frame
	for _, event := range w.Timeline()[w.lastInput:] {
		if event.Kind == DismissedPrompt {
			frames = append(frames, event.Screen)
		}
	}
	return append(frames, w.Screen())
}

// Note adds an event, with the screen of this moment, to the timeline.
func (w *World) Note(kind, text string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.timeline = append(w.timeline, Event{At: time.Now(), Kind: kind, Text: text, Screen: w.Screen()})
}

// acting marks the moment at which the scenario sets something off, such as by keys or a prompt.
func (w *World) acting() { w.actions = append(w.actions, time.Now()) }

// Cause returns the time of the scenario's last action up to a moment. It is the zero time if there
// was none, or if the take-down had begun.
func (w *World) Cause(at time.Time) (action time.Time) {
	if !w.ending.IsZero() && at.After(w.ending) {
		return action
	}
	for _, each := range w.actions {
		if !each.After(at) {
			action = each
		}
	}
	return action
}

// Timeline returns the events so far, oldest first.
func (w *World) Timeline() []Event {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.timeline)
}
