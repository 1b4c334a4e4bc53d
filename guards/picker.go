package guards

import (
	"context"

	"pivi/harness"
	"pivi/harness/neovim"
)

// picker finds a vim.ui function that was not put back, or an answer that met no picker.
type picker struct{}

func (picker) Kind() string { return "picker" }

func (picker) Check(findings *harness.Findings) []Violation { return ofDetails("", findings.Pickers) }

func (picker) Inject(ctx context.Context, world *harness.World) error {
	return cause(ctx, neovim.In(world), "picker")
}
