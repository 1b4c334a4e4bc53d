package guards

import (
	"context"

	"pivi/harness"
	"pivi/harness/neovim"
)

// handler finds errors that no step expected.
type handler struct{}

func (handler) Kind() string { return "handler" }

func (handler) Check(findings *harness.Findings) []Violation { return ofFaults(findings.Errors) }

// Inject breaks one of the plugin's own handlers if its hook can, and else a scheduled callback.
func (handler) Inject(ctx context.Context, world *harness.World) error {
	editor, err := neovim.In(world).Editor(ctx)
	if err != nil {
		return err
	}
	var broken any
	if err := editor.Lua(ctx, world.Config().Hooks.BreakHandler, &broken); err != nil || broken == true {
		return err
	}
	return cause(ctx, neovim.In(world), "handler")
}
