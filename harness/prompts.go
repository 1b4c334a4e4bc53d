package harness

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// The kinds of the events that have the screen of a prompt.
const (
	// DismissedPrompt is one that the harness has cleared away.
	DismissedPrompt = "prompt"
	// AnsweredPrompt is one that took a key of the scenario's.
	AnsweredPrompt = "answered prompt"
)

func answersPrompt(keys string) bool {
	return slices.Contains([]string{"<cr>", "<enter>", "<esc>", "<space>"}, strings.ToLower(keys))
}

func (e *Editor) atPrompt(ctx context.Context) bool {
	now, err := e.mode(ctx)
	return err == nil && now.isPrompt()
}

// dismiss clears a hit-enter prompt, or pages to the end of a long message.
func (e *Editor) dismiss(ctx context.Context) {
	now, err := e.mode(ctx)
	if err != nil || !now.isPrompt() {
		return
	}
	e.world.Note(DismissedPrompt, "dismissed a hit-enter prompt")
	key := "<CR>"
	if now.Mode == moreMode {
		key = "G"
	}
	e.dismissals.Add(1)
	_ = e.input(ctx, key) // Whatever waits behind the prompt reports a failure.
}

func (e *Editor) clearPrompts(ctx context.Context) {
	for e.atPrompt(ctx) {
		e.dismiss(ctx)
	}
}

// keyAtPrompt hears of each key that a hit-enter prompt takes.
func (e *Editor) keyAtPrompt([]any) {
	if e.dismissals.Load() > 0 {
		e.dismissals.Add(-1)
	} else {
		e.world.Note(AnsweredPrompt, "a key of the scenario's went to a hit-enter prompt")
	}
}

// escape backs out of whatever makes the editor wait for a key.
func (e *Editor) escape(ctx context.Context) {
	for {
		now, err := e.mode(ctx)
		// Since Neovim 0.12 a question does not count as blocking.
		if err != nil || (!now.Blocking && now.Mode != confirmMode) {
			return
		}
		if now.isPrompt() {
			e.dismiss(ctx)
			continue
		}
		if now.Mode == confirmMode {
			e.world.Note(DismissedPrompt, "backed out of a question of Neovim's")
		}
		_ = e.input(ctx, "<Esc>") // The next look at the mode fails too.
	}
}

// ForbidPrompts makes a fault of each hit-enter prompt of the scenario, earlier or later, that no step expects.
func (w *World) ForbidPrompts() { w.promptsForbidden = true }

// ExpectPrompt waits for a hit-enter prompt with text on its screen, and dismisses it. Such prompts are then no fault.
func (w *World) ExpectPrompt(ctx context.Context, text string) error {
	return w.Wait(ctx, func(context.Context) error {
		prompts := w.prompts()
		if !slices.ContainsFunc(prompts, func(prompt Event) bool { return prompt.Screen.Reads(text) }) {
			return fmt.Errorf("expected a hit-enter prompt after %q\nseen: %d prompts without it", text, len(prompts))
		}
		w.expectedPrompts = append(w.expectedPrompts, text)
		return nil
	})
}

func (w *World) prompts() []Event {
	return slices.DeleteFunc(w.Timeline(), func(event Event) bool { return event.Kind != DismissedPrompt && event.Kind != AnsweredPrompt })
}

// ForbiddenPrompts returns a fault for each prompt so far that the scenario forbids.
func (w *World) ForbiddenPrompts() (faults []Fault) {
	for _, prompt := range w.prompts() {
		if w.promptsForbidden && !slices.ContainsFunc(w.expectedPrompts, prompt.Screen.Reads) {
			faults = append(faults, Fault{Source: "the editor waited for a key", Text: "its screen was\n" + prompt.Screen.Text(), At: prompt.At})
		}
	}
	return faults
}
