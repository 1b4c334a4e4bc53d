package guards

import (
	"context"

	"pivi/harness"
	"pivi/harness/neovim"
)

// cleanup finds an editor that had to be killed, or a sandbox that stayed.
type cleanup struct{}

func (cleanup) Kind() string { return "cleanup" }

func (cleanup) Check(findings *harness.Findings) []Violation { return ofDetails("", findings.Cleanup) }

func (cleanup) Inject(ctx context.Context, world *harness.World) error {
	return cause(ctx, neovim.In(world), "cleanup")
}
