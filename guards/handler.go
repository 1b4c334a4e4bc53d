package guards

import (
	"context"

	"pivi/harness"
)

// handler finds errors that no step expected.
type handler struct{}

func (handler) Kind() string { return "handler" }

func (handler) Check(remains *harness.Remains) []Violation { return ofFaults(remains.Faults) }

// Inject breaks one of the plugin's own handlers if its hook can, and else a scheduled callback.
func (handler) Inject(ctx context.Context, world *harness.World) error {
	editor, err := world.Editor(ctx)
	if err != nil {
		return err
	}
	var broken any
	if err := editor.Lua(ctx, world.Hooks().BreakHandler, &broken); err != nil || broken == true {
		return err
	}
	return cause(ctx, world, "handler")
}
