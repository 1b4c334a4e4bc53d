package guards

import (
	"context"
	_ "embed"

	"pivi/harness/neovim"
)

//go:embed faults.lua
var faults string

// cause runs one of the faults of faults.lua in the editor.
func cause(ctx context.Context, target *neovim.Target, fault string) error {
	editor, err := target.Editor(ctx)
	if err != nil {
		return err
	}
	return editor.Lua(ctx, faults, nil, fault)
}
