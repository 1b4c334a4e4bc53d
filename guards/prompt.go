package guards

import (
	"context"

	"pivi/harness"
)

// prompt finds the hit-enter prompts of a scenario that forbids them.
type prompt struct{}

func (prompt) Kind() string { return "prompt" }

func (prompt) Check(remains *harness.Remains) []Violation { return ofFaults(remains.Prompts) }

func (prompt) Inject(ctx context.Context, world *harness.World) error {
	editor, err := world.Editor(ctx)
	if err != nil {
		return err
	}
	world.ForbidPrompts()
	return editor.Run(ctx, `echo repeat("A message of many lines.\n", &cmdheight + 1)`)
}
