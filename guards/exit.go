package guards

import (
	"context"

	"pivi/harness"
	"pivi/harness/neovim"
)

// exit finds an editor or a Pi that ended when no step expected it to, or that ended badly.
type exit struct{}

func (exit) Kind() string { return "exit" }

func (exit) Check(findings *harness.Findings) []Violation { return ofFaults(findings.Exits) }

func (exit) Inject(ctx context.Context, world *harness.World) error {
	editor, err := neovim.In(world).Editor(ctx)
	if err != nil {
		return err
	}
	return editor.Run(ctx, "cquit 3")
}
