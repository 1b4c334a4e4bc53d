package guards

import (
	"context"

	"pivi/harness"
	"pivi/harness/neovim"
)

// leak finds processes that outlived the scenario.
type leak struct{}

func (leak) Kind() string { return "leak" }

func (leak) Check(findings *harness.Findings) []Violation {
	return ofDetails("a process outlived the scenario: ", findings.Leaks)
}

func (leak) Inject(ctx context.Context, world *harness.World) error {
	return cause(ctx, neovim.In(world), "leak")
}
