package guards

import (
	"context"

	"pivi/harness"
)

// leak finds processes that outlived the scenario.
type leak struct{}

func (leak) Kind() string { return "leak" }

func (leak) Check(remains *harness.Remains) []string {
	var details []string
	for _, process := range remains.Leaks {
		details = append(details, "a process outlived the scenario: "+process)
	}
	return details
}

func (leak) Inject(ctx context.Context, world *harness.World) error { return cause(ctx, world, "leak") }
