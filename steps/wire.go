package steps

import (
	"errors"
	"fmt"
	"strconv"

	"pivi/harness"
	"pivi/internal/pi/model"
	"pivi/internal/pi/wire"
)

// wireFact is noted by the step that serves the model.
const wireFact = "the wire"

func init() {
	register(aboutWire, []definition{
		servedIn(`Anthropic's format`, "Anthropic's Messages API", wire.Anthropic),
		servedIn(`OpenAI's format`, "OpenAI's Chat Completions API", wire.OpenAI),
		servedIn(`OpenAI's Responses format`, "OpenAI's Responses API", wire.OpenAIResponses),
		{
			`the model fails with status {int}`, `the model fails with status 500`,
			"On the wire: adds a reply that is this HTTP status, from 400 to 599, with the format's error body.",
			vetted{vetStatus, func(s *Scenario, status int) error { return addFault(s, "", model.Fault{Status: status}) }},
		},
		{
			`the model fails with status {int} and retry-after {int}`, `the model fails with status 429 and retry-after 2`,
			"The same, with a `retry-after` header of that many seconds.",
			vetted{vetStatus, func(s *Scenario, status, seconds int) error {
				return addFault(s, "", model.Fault{Status: status, RetryAfter: strconv.Itoa(seconds)})
			}},
		},
		{
			`the model is cut off after {string}`, `the model is cut off after "Hel"`,
			"On the wire: adds a reply whose stream ends after this text, with no closing events.",
			vetted{vetWire, func(s *Scenario, text string) error { return addFault(s, text, model.Fault{Cut: true}) }},
		},
		{
			`the model stalls`, `the model stalls`,
			"On the wire: adds a reply that sends nothing, not even headers, until Pi aborts or times out. It counts as held.",
			vetted{vetWire, func(s *Scenario) error { return addFault(s, "", model.Fault{Stall: true}) }},
		},
		{
			`the model stalls after {string}`, `the model stalls after "Hel"`,
			"The same, once this text has gone out.",
			vetted{vetWire, func(s *Scenario, text string) error { return addFault(s, text, model.Fault{Stall: true}) }},
		},
	})
}

func servedIn(words, api string, format wire.Format) definition {
	pattern := "the model is served in " + words
	return definition{
		pattern, pattern,
		"Every Pi that starts from now on gets the script over loopback HTTP, through its own code for " + api + ".",
		vetted{
			func(r *rehearsal, _ ...string) error {
				if r.facts[wireFact] {
					return errors.New("an earlier step serves the model already, and a scenario has one format")
				}
				r.facts[wireFact] = true
				return nil
			},
			func(s *Scenario) error { return s.world.Model().ServeOver(format) },
		},
	}
}

func vetWire(r *rehearsal, _ ...string) error {
	if !r.facts[wireFact] {
		return errors.New("this step needs HTTP: put `the model is served in Anthropic's format`, or in OpenAI's, before it")
	}
	return nil
}

func vetStatus(r *rehearsal, texts ...string) error {
	if status, _ := strconv.Atoi(texts[0]); status < 400 || status > 599 {
		return fmt.Errorf("the status of a failure is from 400 to 599, not %d", status)
	}
	return vetWire(r)
}

func addFault(s *Scenario, text string, fault model.Fault) error {
	return s.world.Model().Add(harness.Reply{Text: text, Fault: fault})
}
