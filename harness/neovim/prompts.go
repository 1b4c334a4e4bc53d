package neovim

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pivi/harness"
	"pivi/harness/fault"
	"pivi/harness/wait"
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
	e.world.Timeline().Note(harness.DismissedPrompt, "dismissed a hit-enter prompt")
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
		e.world.Timeline().Note(harness.AnsweredPrompt, "a key of the scenario's went to a hit-enter prompt")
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
			e.world.Timeline().Note(harness.DismissedPrompt, "backed out of a question of Neovim's")
		}
		_ = e.input(ctx, "<Esc>") // The next look at the mode fails too.
	}
}

// Prompts judges the hit-enter prompts of a scenario.
type Prompts struct {
	waiter    wait.Waiter
	timeline  *harness.Timeline
	forbidden bool
	expected  []string
}

// Forbid makes a fault of each prompt of the scenario, earlier or later, that no step expects.
func (p *Prompts) Forbid() { p.forbidden = true }

// Expect waits for a prompt with text on its screen, and dismisses it. Such prompts are then no fault.
func (p *Prompts) Expect(ctx context.Context, text string) error {
	return p.waiter.Wait(ctx, func(context.Context) error {
		prompts := p.seen()
		if !slices.ContainsFunc(prompts, func(prompt harness.Event) bool { return prompt.Screen.Reads(text) }) {
			return fmt.Errorf("expected a hit-enter prompt after %q\nseen: %d prompts without it", text, len(prompts))
		}
		p.expected = append(p.expected, text)
		return nil
	})
}

func (p *Prompts) seen() []harness.Event {
	return slices.DeleteFunc(p.timeline.Events(), func(event harness.Event) bool { return !event.IsPrompt() })
}

// Faults returns one for each prompt so far that the scenario forbids.
func (p *Prompts) Faults() (faults []fault.Fault) {
	for _, prompt := range p.seen() {
		if p.forbidden && !slices.ContainsFunc(p.expected, prompt.Screen.Reads) {
			faults = append(faults, fault.Fault{Source: "the editor waited for a key", Text: "its screen was\n" + prompt.Screen.Text(), At: prompt.At})
		}
	}
	return faults
}
