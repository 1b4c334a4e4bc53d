package steps

import (
	"errors"
	"strconv"
	"time"

	"pivi/harness"
)

func init() {
	register(aboutScript, []definition{
		{
			`the model replies {string}`, `the model replies "Hello."`,
			"Adds a reply to the script. Replies go out in order.",
			replies,
		},
		{
			`the model replies:`, `the model replies:`,
			"Adds a reply of several lines.",
			replies,
		},
		{
			`the model replies {string} when sent {string}`, `the model replies "Hello." when sent "Hi"`,
			"Adds a reply that waits for a request whose newest user message holds the second text.",
			func(s *Scenario, text, sent string) error {
				return s.world.Model().Add(harness.Reply{Text: text, WhenSent: sent})
			},
		},
		{
			`the model thinks {string}`, `the model thinks "Look first."`,
			"Gives the next reply some thinking.",
			func(s *Scenario, text string) error { s.world.Model().Think(text); return nil },
		},
		{
			`the model calls {string} with:`, `the model calls "read" with:`,
			"Adds a reply that calls a tool with a JSON object.",
			func(s *Scenario, tool, arguments string) error {
				return s.world.Model().Add(harness.Reply{Calls: []harness.Call{{Tool: tool, Arguments: arguments}}})
			},
		},
		{
			`the model calls {string} when sent {string} with:`, `the model calls "read" when sent "Look" with:`,
			"Adds a call that waits for a request whose newest user message holds the second text.",
			func(s *Scenario, tool, sent, arguments string) error {
				return s.world.Model().Add(harness.Reply{Calls: []harness.Call{{Tool: tool, Arguments: arguments}}, WhenSent: sent})
			},
		},
		{
			`the model also calls {string} with:`, `the model also calls "bash" with:`,
			"Adds a tool call to the reply before.",
			func(s *Scenario, tool, arguments string) error {
				return s.world.Model().AlsoCall(harness.Call{Tool: tool, Arguments: arguments})
			},
		},
		{
			`the model fails with {sought}`, `the model fails with "overloaded"`,
			"Adds a reply that is a provider error.",
			func(s *Scenario, text string) error { return s.world.Model().Add(harness.Reply{Failure: text}) },
		},
		{
			`the model holds its next reply`, `the model holds its next reply`,
			"Stops the next reply before its first chunk.",
			func(s *Scenario) error { s.world.Model().Hold(""); return nil },
		},
		{
			`the model holds its next reply after {string}`, `the model holds its next reply after "Hel"`,
			"Stops the next reply part-way, which may be inside a call's arguments.",
			func(s *Scenario, text string) error { s.world.Model().Hold(text); return nil },
		},
		{
			`the model takes {int} ms to begin each reply`, `the model takes 50 ms to begin each reply`,
			"For an extension that polls, and would miss a run as quick as a script's. Up to 5000. To stop a run at a place, use a hold.",
			vetted{vetLatency, func(s *Scenario, ms int) error {
				s.world.Model().SetLatency(time.Duration(ms) * time.Millisecond)
				return nil
			}},
		},
		{
			`the model is holding`, `the model is holding`,
			"Waits until a hold is reached.",
			func(s *Scenario) error { return s.world.Model().WaitHeld(s.ctx) },
		},
		{
			`the model is released`, `the model is released`,
			"Waits until a hold is reached, then lets that reply go on.",
			func(s *Scenario) error { return s.world.Model().Release(s.ctx) },
		},
	})
}

func vetLatency(_ *rehearsal, texts ...string) error {
	if ms, _ := strconv.Atoi(texts[0]); ms > 5000 { // {int} admits only what fits
		return errors.New("the limit is 5000 ms; for longer, have the model hold its reply")
	}
	return nil
}

func replies(s *Scenario, text string) error { return s.world.Model().Add(harness.Reply{Text: text}) }
