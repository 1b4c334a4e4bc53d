package guards

import (
	"context"
	"crypto/rand"
	"fmt"

	"pivi/harness"
)

// script finds calls of the model or of a stand-in program that had no answer, and what was set up and never used.
type script struct{}

func (script) Kind() string { return "script" }

func (script) Check(findings *harness.Findings) (found []Violation) {
	for i, request := range findings.Requests {
		if request.Problem != "" {
			found = append(found, Violation{At: request.At, Detail: fmt.Sprintf("request %d could not be answered: %s", i+1, request.Problem)})
		} else if request.Reply == nil {
			found = append(found, Violation{At: request.At, Detail: fmt.Sprintf(
				"the model was called with no reply scripted: request %d, whose newest user message is %.200q", i+1, request.Prompt)})
		}
	}
	found = append(found, ofDetails("a stand-in program has no answer for: ", findings.Unanswered)...)
	return append(found, ofDetails("scripted but never used: ", findings.Unused)...)
}

func (script) Inject(_ context.Context, world *harness.World) error {
	return world.Model().Add(harness.Reply{Text: "Nobody asks for this.", WhenSent: rand.Text()})
}
