package neovim

import (
	"context"

	"pivi/harness"
	"pivi/harness/wait"
)

// pickerOpened hears from the stand-ins in lua/pickers.lua.
func (e *Editor) pickerOpened(args []any) {
	id := argument[int64](args, 0)
	picker := harness.Picker{Input: argument[bool](args, 1), Title: argument[string](args, 2), Items: stringsOf(argument[[]any](args, 3))}
	e.world.Pickers().Add(&harness.OpenPicker{
		Picker:    picker,
		StillOpen: func() bool { return !wait.IsClosed(e.client.Done()) },
		Respond: func(choice *harness.Choice) {
			call := []any{"pickers", "answer", id}
			if choice != nil && picker.Input {
				call = append(call, choice.Text)
			} else if choice != nil {
				call = append(call, choice.Index+1)
			}
			_ = e.client.Notify("nvim_exec_lua", helperCall, call) // An editor that has ended asks nothing.
		},
	})
}

// takeOverPickers puts the stand-ins in the place of an init file's pickers.
func (t *Target) takeOverPickers(ctx context.Context) error {
	if t.editor == nil {
		return nil
	}
	return t.editor.helper(ctx, nil, "pickers", "take_over")
}

// finishAnswer waits until the editor has taken the answer, so that the next step cannot overtake it.
func (t *Target) finishAnswer(ctx context.Context) error {
	if t.editor == nil || t.editor.ended() {
		return nil
	}
	return t.editor.Lua(ctx, "", nil)
}
