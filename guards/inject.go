package guards

import (
	"context"
	_ "embed"

	"pivi/harness"
	"pivi/harness/neovim"
)

//go:embed faults.lua
var faults string

// cause runs one of the faults of faults.lua in the editor.
func cause(ctx context.Context, world *harness.World, fault string) error {
	editor, err := neovim.In(world).Editor(ctx)
	if err != nil {
		return err
	}
	return editor.Lua(ctx, faults, nil, fault)
}
