package guards

import (
	"context"

	"pivi/harness"
)

// exit finds an editor or a Pi that ended when no step expected it to, or that ended badly.
type exit struct{}

func (exit) Kind() string { return "exit" }

func (exit) Check(remains *harness.Remains) []Violation { return ofFaults(remains.Exits) }

func (exit) Inject(ctx context.Context, world *harness.World) error {
	editor, err := world.Editor(ctx)
	if err != nil {
		return err
	}
	return editor.Run(ctx, "cquit 3")
}
