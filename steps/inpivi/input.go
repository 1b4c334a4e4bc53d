package inpivi

import (
	"context"
	_ "embed"
	"errors"

	"pivi/harness"
	"pivi/harness/wait"
	"pivi/internal/term/keys"
)

//go:embed draft.lua
var draftLua string

// Send takes a prompt, a shell command, and all that the editor takes. Only a size does not start Pi.
func (t *Target) Send(ctx context.Context, input harness.Input) error {
	if _, ok := input.(harness.Size); ok {
		return t.editor.Send(ctx, input)
	}
	if err := t.Ready(ctx); err != nil {
		return err
	}
	switch input := input.(type) {
	case harness.Keys:
		return t.press(ctx, string(input))
	case harness.Text:
		return t.press(ctx, keys.Literal(string(input)))
	case harness.Prompt:
		return t.submit(ctx, string(input))
	case harness.Shell:
		return t.submit(ctx, "!"+string(input))
	}
	return t.strike(ctx, input)
}

func (t *Target) press(ctx context.Context, notation string) error {
	for _, piece := range keys.Pieces(notation) {
		if err := t.strike(ctx, harness.Keys(piece)); err != nil {
			return err
		}
	}
	return nil
}

// strike lets a running tool get as far as its component, and that take the keys, before it sends any.
func (t *Target) strike(ctx context.Context, input harness.Input) error {
	err := t.world.Wait(ctx, func(ctx context.Context) error {
		// In the middle of a command, such as after <C-w>, the editor answers nothing else.
		if t.editor.WaitsForKey(ctx) {
			return nil
		}
		return t.world.AtRest(ctx, wait.Settled)
	})
	if err != nil {
		return err
	}
	return t.editor.Send(ctx, input)
}

// submit puts the text in place of any draft, and presses the key that sends it.
func (t *Target) submit(ctx context.Context, text string) error {
	if err := errors.Join(t.world.WaitForRest(ctx, wait.Paused), t.running()); err != nil {
		return err
	}
	var place string
	if err := t.lua(ctx, `return vim.bo.buftype == "terminal" and "terminal" or vim.bo.filetype`, &place); err != nil {
		return err
	}
	if place == "terminal" || place == "pivi-dialog" || len(t.world.Pickers().Open()) > 0 {
		return errors.New("a dialog or a component has the keys, and not pivi's prompt: answer or close it first")
	}
	if place != "pivi-prompt" {
		if err := t.editor.Send(ctx, harness.Command("Pi")); err != nil {
			return err
		}
	}
	if err := t.lua(ctx, draftLua, nil, text); err != nil {
		return err
	}
	if err := t.editor.Send(ctx, harness.Keys("<C-s>")); err != nil {
		return err
	}
	return t.world.WaitForRest(ctx, wait.Paused)
}
