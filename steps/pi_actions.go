package steps

import (
	"encoding/json"
	"fmt"

	"pivi/harness/piwatch"
)

func init() {
	register(aboutCauses, []definition{
		{
			`Pi starts a new session`, `Pi starts a new session`,
			"As /new does. An extension may cancel it, as it may a fork, a move or a compaction.",
			act("start a new session"),
		},
		{
			`Pi forks the session at {words}`, `Pi forks the session at "Hi"`,
			"Forks at the newest message that holds the text: before one of the user's, and after any other.",
			actWith("fork"),
		},
		{
			`Pi moves in the session's tree to {words}`, `Pi moves in the session's tree to "Hello."`,
			"Goes to the newest message of any branch that holds the text, as /tree does with no summary.",
			actWith("move"),
		},
		{
			`Pi compacts the session`, `Pi compacts the session`,
			"As /compact does. A short session needs the setting `compaction.keepRecentTokens` to be small.",
			act("compact"),
		},
		{
			`Pi starts the command {words}`, `Pi starts the command "/listen 5"`,
			"Runs an extension's command, and does not count it as in flight. It is for one that waits for a later step.",
			actWith("start the command"),
		},
		{`Pi reloads`, `Pi reloads`, "As /reload does.", act("reload")},
		{
			`Pi is aborted`, `Pi is aborted`,
			"Stops the run, compaction or user's command that is going, once that is held or runs a tool.",
			act("abort"),
		},
		{
			`Pi is steered with {words}`, `Pi is steered with "Use Go"`,
			"Queues a message for the next turn of the run that is going.",
			actWith("steer"),
		},
		{
			`Pi is given the follow-up {words}`, `Pi is given the follow-up "Now test it"`,
			"Queues a message for when that run would end.",
			actWith("follow up"),
		},
		{
			`Pi switches to the model {words}`, `Pi switches to the model "two"`,
			"For this session. The provider's name may be left out.",
			actWith("switch the model"),
		},
		{
			`Pi switches to the thinking level {words}`, `Pi switches to the thinking level "high"`,
			"For this session.",
			vetted{vetThinkingLevel, actWith("switch the thinking level")},
		},
		{
			`Pi's extensions get the event {words} with:`, `Pi's extensions get the event "job:done" with:`,
			"Emits JSON data on `pi.events`, as another extension would.",
			vetted{
				func(_ *rehearsal, texts ...string) error {
					if err := json.Unmarshal([]byte(texts[1]), new(any)); err != nil {
						return fmt.Errorf("the event's data must be JSON: %w", err)
					}
					return nil
				},
				func(s *Scenario, channel, data string) error {
					return s.act(piwatch.Action{Name: "emit", Text: channel, Data: json.RawMessage(data)})
				},
			},
		},
	})
}

func act(name string) func(*Scenario) error {
	return func(s *Scenario) error { return s.act(piwatch.Action{Name: name}) }
}

func actWith(name string) func(*Scenario, string) error {
	return func(s *Scenario, text string) error { return s.act(piwatch.Action{Name: name, Text: text}) }
}

func (s *Scenario) act(action piwatch.Action) error {
	if err := s.needPi(); err != nil {
		return err
	}
	return s.world.Pis().Act(s.ctx, action)
}
