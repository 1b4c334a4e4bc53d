package guards

import (
	"context"
	"crypto/rand"
	"fmt"

	"pivi/harness"
)

// script finds calls of the model that had no reply, and replies that had no call.
type script struct{}

func (script) Kind() string { return "script" }

func (script) Check(remains *harness.Remains) []string {
	var details []string
	for i, request := range remains.Requests {
		if request.Reply == nil {
			details = append(details, fmt.Sprintf(
				"the model was called with no reply scripted: request %d, whose newest user message is %.200q", i+1, request.Prompt))
		}
	}
	for _, unused := range remains.Unused {
		details = append(details, "scripted but never used: "+unused)
	}
	return details
}

func (script) Inject(_ context.Context, world *harness.World) error {
	return world.Model().Add(harness.Reply{Text: "Nobody asks for this.", WhenSent: rand.Text()})
}
