package steps

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"pivi/harness"
	"pivi/internal/pi/model"
)

func init() {
	register(aboutModels, []definition{
		{
			`Pi has the model {string}`, `Pi has the model "google/gemini-2.5-flash"`,
			"Every Pi that starts from now on lists the model, and the script answers for it. A name with no slash is the provider `scripted`'s.",
			vetted{vetDeclaration, func(s *Scenario, name string) error { return declare(s, name, 0, nil) }},
		},
		{
			`Pi has the model {string} with a context of {int} tokens`, `Pi has the model "big" with a context of 2000 tokens`,
			"The same, with a context window of that size. It can also resize `one`, the default model.",
			vetted{vetDeclaration, func(s *Scenario, name string, tokens int) error { return declare(s, name, tokens, nil) }},
		},
		{
			`the model {string} costs {string} dollars for a million input tokens and {string} for output`,
			`the model "big" costs "2.50" dollars for a million input tokens and "10" for output`,
			"Gives a model prices, in every Pi that starts from now on. Tokens of the cache cost as input does.",
			vetted{vetPrices, setPrices},
		},
		{
			`the model {string} replies {string}`, `the model "big" replies "Hello."`,
			"Adds a reply that answers only this model.",
			vetted{vetModel, modelReplies},
		},
		{
			`the model {string} replies:`, `the model "big" replies:`,
			"Adds a reply of several lines that answers only this model.",
			vetted{vetModel, modelReplies},
		},
		{
			`the model {string} calls {string} with:`, `the model "big" calls "read" with:`,
			"Adds a tool call that answers only this model.",
			vetted{vetModel, func(s *Scenario, name, tool, arguments string) error {
				return s.world.Model().Add(harness.Reply{Model: canonical(name), Calls: []harness.Call{{Tool: tool, Arguments: arguments}}})
			}},
		},
		{
			`the model {string} fails with {sought}`, `the model "big" fails with "overloaded"`,
			"Adds a provider error that answers only this model.",
			vetted{vetModel, func(s *Scenario, name, text string) error {
				return s.world.Model().Add(harness.Reply{Model: canonical(name), Failure: text})
			}},
		},
		{
			`the model {string} was called {int} time(s)`, `the model "big" was called 2 times`,
			"There are exactly that many requests to this model once nothing is in flight.",
			vetted{vetModel, func(s *Scenario, name string, count int) error { return calledTimes(s, canonical(name), count) }},
		},
		{
			`the model {string} was sent {words}`, `the model "big" was sent "Hi"`,
			"A request to this model holds the text.",
			vetted{vetModel, func(s *Scenario, name, text string) error { return wasSent(s, canonical(name), text) }},
		},
		{
			`the model {string} was not sent {sought}`, `the model "big" was not sent "secret"`,
			"This model was called, and no request to it holds the text.",
			vetted{vetModel, func(s *Scenario, name, text string) error {
				if _, err := s.awaitRequestsTo(canonical(name), 1); err != nil {
					return err
				}
				return wasNotSent(s, canonical(name), text)
			}},
		},
	})
}

// canonical is a model's name as requests have it.
func canonical(name string) string {
	named, _ := model.Parse(name) // Its step has been vetted.
	return named.Name()
}

func vetDeclaration(r *rehearsal, texts ...string) error {
	named, err := model.Parse(texts[0])
	if err != nil {
		return err
	}
	r.facts["model "+named.Name()] = true
	if len(texts) > 1 && strings.Trim(texts[1], "0") == "" {
		return errors.New("a context must have at least 1 token")
	}
	return nil
}

func vetModel(r *rehearsal, texts ...string) error {
	named, err := model.Parse(texts[0])
	if err == nil && !named.IsBuiltIn() && !r.facts["model "+named.Name()] {
		return fmt.Errorf("no earlier step declares this model: add `Pi has the model %q`, spelt the same", texts[0])
	}
	return err
}

func declare(s *Scenario, name string, tokens int, prices *model.Prices) error {
	declared, err := model.Parse(name)
	if err != nil {
		return err
	}
	declared.Context = tokens
	declared.Prices = prices
	return s.world.Model().Declare(declared)
}

var price = regexp.MustCompile(`^\d{1,9}(\.\d+)?$`)

func vetPrices(r *rehearsal, texts ...string) error {
	for _, text := range texts[1:] {
		if !price.MatchString(text) {
			return fmt.Errorf(`%q is no price: write a number such as "3" or "0.25"`, text)
		}
	}
	return vetModel(r, texts...)
}

func setPrices(s *Scenario, name, input, output string) error {
	var prices model.Prices
	prices.Input, _ = strconv.ParseFloat(input, 64) // Both have been vetted.
	prices.Output, _ = strconv.ParseFloat(output, 64)
	return declare(s, name, 0, &prices)
}

func modelReplies(s *Scenario, name, text string) error {
	return s.world.Model().Add(harness.Reply{Model: canonical(name), Text: text})
}
