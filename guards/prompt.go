package guards

import (
	"context"

	"pivi/harness"
	"pivi/harness/neovim"
)

// prompt finds the hit-enter prompts of a scenario that forbids them.
type prompt struct{}

func (prompt) Kind() string { return "prompt" }

func (prompt) Check(findings *harness.Findings) []Violation { return ofFaults(findings.Prompts) }

func (prompt) Inject(ctx context.Context, world *harness.World) error {
	editor, err := neovim.In(world).Editor(ctx)
	if err != nil {
		return err
	}
	neovim.In(world).Prompts.Forbid()
	return editor.Run(ctx, `echo repeat("A message of many lines.\n", &cmdheight + 1)`)
}
