package guards

import (
	"context"
	"errors"

	"pivi/harness"
	"pivi/harness/rpcmode"
)

// tool finds calls of a tool that failed, and that no step expected to.
type tool struct{}

func (tool) Kind() string { return "tool" }

func (tool) Check(findings *harness.Findings) []Violation { return ofFaults(findings.Tools) }

func (tool) Inject(ctx context.Context, world *harness.World) error {
	const prompt = "Call a tool that does not exist."
	return errors.Join(
		world.Model().Add(harness.Reply{Calls: []harness.Call{{Tool: "injected", Arguments: "{}"}}, WhenSent: prompt}),
		world.Model().Add(harness.Reply{Text: "It does not.", WhenSent: prompt}),
		rpcmode.In(world).Send(ctx, harness.Prompt(prompt)),
	)
}
