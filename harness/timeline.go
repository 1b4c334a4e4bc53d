package harness

import (
	"slices"
	"sync"
	"time"

	"pivi/internal/term/screen"
)

// The kinds of the events that have the screen of a hit-enter prompt.
const (
	// DismissedPrompt is one that the harness has cleared away.
	DismissedPrompt = "prompt"
	// AnsweredPrompt is one that took a key of the scenario's.
	AnsweredPrompt = "answered prompt"
)

// Event is a moment of a scenario. The model's requests and Pi's records carry their own times.
type Event struct {
	At time.Time
	// Kind is "editor", "pi", "picker", "network", DismissedPrompt or AnsweredPrompt for the harness's own events.
	Kind string
	Text string
	// Screen has no rows before a target has drawn one.
	Screen screen.Frame
}

// IsPrompt reports whether the event's screen is that of a hit-enter prompt.
func (e Event) IsPrompt() bool { return e.Kind == DismissedPrompt || e.Kind == AnsweredPrompt }

// Timeline has a scenario's events, and the times of its own actions.
type Timeline struct {
	screen func() screen.Frame
	// eventsBeforeInput is how many events there were when keys were last sent.
	eventsBeforeInput int
	actions           []time.Time
	// takeDown is the zero time until that has begun.
	takeDown time.Time

	mu     sync.Mutex
	events []Event
}

// Note adds an event, with the screen of this moment. Any goroutine may call it.
func (t *Timeline) Note(kind, text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.events = append(t.events, Event{At: time.Now(), Kind: kind, Text: text, Screen: t.screen()})
}

// Events returns those so far, oldest first.
func (t *Timeline) Events() []Event {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.events)
}

// MarkAction notes that the scenario sets something off now, such as by a prompt or an answer.
func (t *Timeline) MarkAction() { t.actions = append(t.actions, time.Now()) }

// MarkInput is MarkAction for keys, which also make the screens of earlier prompts no longer recent.
func (t *Timeline) MarkInput() {
	t.eventsBeforeInput = len(t.Events())
	t.MarkAction()
}

// RecentScreens returns the screen of each hit-enter prompt that was dismissed since keys were
// last sent, and then the screen of now. A text that is shown is in one of them.
func (t *Timeline) RecentScreens() []screen.Frame {
	var frames []screen.Frame
	for _, event := range t.Events()[t.eventsBeforeInput:] {
		if event.Kind == DismissedPrompt {
			frames = append(frames, event.Screen)
		}
	}
	return append(frames, t.screen())
}

// ActionBefore returns the time of the scenario's last action up to a moment. It is the zero time if there
// was none, or if the take-down had begun.
func (t *Timeline) ActionBefore(at time.Time) (action time.Time) {
	if !t.takeDown.IsZero() && at.After(t.takeDown) {
		return action
	}
	for _, each := range t.actions {
		if !each.After(at) {
			action = each
		}
	}
	return action
}
