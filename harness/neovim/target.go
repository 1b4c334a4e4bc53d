// Package neovim is the target that is a real Neovim, with the plugins under test on its runtime path.
package neovim

import (
	"context"
	"fmt"
	"time"

	"pivi/harness"
	"pivi/harness/wait"
	"pivi/internal/term/screen"
)

// drainTimeout bounds the wait for the last notifications of an editor that has ended.
const drainTimeout = 2 * time.Second

// Target is a world's Neovim. It has what lasts through a restart, and Editor is one process.
type Target struct {
	Prompts *Prompts

	world *harness.World
	ui    *ui
	// editor is nil until it is first needed.
	editor *Editor
	// answers is what BeforeClose found out.
	answers bool
}

var _ interface {
	harness.Modal
	harness.ClosePreparer
} = (*Target)(nil)

// In returns the world's Neovim. It starts nothing.
func In(world *harness.World) *Target { return harness.TargetOf(world, newTarget) }

func newTarget(world *harness.World) *Target {
	t := &Target{
		Prompts: &Prompts{waiter: world, timeline: world.Timeline()},
		world:   world,
		ui:      &ui{columns: 80, rows: 24},
	}
	world.Errors().AddSource(t.shownErrors)
	world.Pickers().AroundAnswers(t.takeOverPickers, t.finishAnswer)
	return t
}

// Editor returns the Neovim process, and starts it if need be. It may have ended since.
func (t *Target) Editor(ctx context.Context) (*Editor, error) {
	if t.editor != nil {
		return t.editor, nil
	}
	editor, err := spawn(t.world, t.ui)
	if err != nil {
		return nil, err
	}
	// Before it is up, so that its start-up's prompts are dismissed and a failed one is taken down.
	t.editor = editor
	if err := editor.startUp(ctx); err != nil {
		return nil, err
	}
	return editor, nil
}

// Started reports whether an editor has been started.
func (t *Target) Started() bool { return t.editor != nil }

// Ready starts the editor if need be, and fails once it has ended.
func (t *Target) Ready(ctx context.Context) error {
	editor, err := t.Editor(ctx)
	if err != nil {
		return err
	}
	return editor.running()
}

// Screen returns what the editor last showed.
func (t *Target) Screen() screen.Frame { return t.ui.frame() }

// Send takes keys, text, a paste, an Ex command or a size. Only a size does not start the editor.
func (t *Target) Send(ctx context.Context, input harness.Input) error {
	if size, ok := input.(harness.Size); ok {
		return t.resize(ctx, size)
	}
	if err := t.reachHold(ctx); err != nil {
		return err
	}
	editor, err := t.Editor(ctx)
	if err != nil {
		return err
	}
	switch input := input.(type) {
	case harness.Keys:
		keys, err := editor.withoutLeaders(ctx, string(input))
		if err != nil {
			return err
		}
		return editor.Press(ctx, keys)
	case harness.Text:
		return editor.Type(ctx, string(input))
	case harness.Paste:
		return editor.Paste(ctx, string(input))
	case harness.Command:
		return editor.Run(ctx, string(input))
	}
	return fmt.Errorf("the editor takes no %T", input)
}

// reachHold lets a run that is under way get as far as a scripted hold, so that the keys which follow
// meet that hold however slowly Pi starts. With no hold ahead it does nothing.
func (t *Target) reachHold(ctx context.Context) error {
	return t.world.Wait(ctx, func(ctx context.Context) error {
		if t.editor == nil || !t.world.Model().HoldAhead() {
			return nil
		}
		// The keys may be the answer that the editor waits for.
		if now, err := t.editor.mode(ctx); err == nil && now.Blocking {
			return nil
		}
		return t.world.AtRest(ctx, wait.Paused)
	})
}

// AtRest says what the editor still has to do.
func (t *Target) AtRest(ctx context.Context, rest wait.Rest) error {
	if t.editor == nil || t.editor.ended() {
		return nil
	}
	return t.editor.atRest(ctx, rest)
}

// AtPrompt reports whether the editor asks to press ENTER.
func (t *Target) AtPrompt(ctx context.Context) bool { return t.editor != nil && t.editor.atPrompt(ctx) }

// WaitsForKey reports whether the editor is in the middle of a command, other than at such a prompt.
func (t *Target) WaitsForKey(ctx context.Context) bool {
	if t.editor == nil || t.editor.atPrompt(ctx) {
		return false
	}
	now, err := t.editor.mode(ctx)
	return err == nil && now.Blocking
}

// Dismiss clears the prompt that AtPrompt has reported.
func (t *Target) Dismiss(ctx context.Context) { t.editor.dismiss(ctx) }

// Escape backs out of whatever makes the editor wait for a key.
func (t *Target) Escape(ctx context.Context) {
	if t.editor != nil {
		t.editor.escape(ctx)
	}
}

// BeforeClose puts the pickers back, and closes the lists of the scenario's errors and prompts.
func (t *Target) BeforeClose(ctx context.Context, found *harness.Findings) {
	t.ui.frozen.Store(true)
	t.answers = t.editor != nil && t.editor.prepareToQuit(ctx)
	found.Prompts = append(found.Prompts, t.Prompts.Faults()...)
}

// Close quits the editor.
func (t *Target) Close(ctx context.Context, found *harness.Findings) {
	editor := t.editor
	if editor == nil {
		return
	}
	editor.quit(ctx, t.answers && editor.helper(ctx, nil, "findings", "send") == nil, found)
	ctx, cancel := context.WithTimeout(ctx, drainTimeout)
	defer cancel()
	select {
	case <-editor.client.Done():
	case <-ctx.Done():
	}
	_ = editor.client.Close() // Its other end is gone.
	editor.addFindings(found)
}
