package steps

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pivi/harness"
)

func init() {
	register(aboutRequests, []definition{
		{
			`the model was sent {words}`, `the model was sent "Hi"`,
			"A request holds the text, in its system prompt or in any message. In a call's arguments it may be spelt as JSON or plainly.",
			func(s *Scenario, text string) error { return wasSent(s, anyModel, text) },
		},
		{
			`the model was not sent {sought}`, `the model was not sent "secret"`,
			"No request holds the text in either spelling, not even in the description of a tool.",
			func(s *Scenario, text string) error { return wasNotSent(s, anyModel, text) },
		},
		{
			`the model was called {int} time(s)`, `the model was called 2 times`,
			"There are exactly that many requests once nothing is in flight.",
			func(s *Scenario, count int) error { return calledTimes(s, anyModel, count) },
		},
		{
			`the model was offered the tool {words}`, `the model was offered the tool "read"`,
			"A request lists the tool.",
			offeredTool,
		},
		{
			`the model was offered a tool that says {words}`, `the model was offered a tool that says "Read the contents"`,
			"In a request, the name, description or parameters of a tool hold the text. `was sent` does not look there.",
			func(s *Scenario, text string) error {
				return s.eventually(func(context.Context) error {
					var declarations []string
					for _, request := range s.world.Model().Requests() {
						declarations = append(declarations, request.Declarations)
					}
					return expectContains("the tools", strings.Join(slices.Compact(declarations), "\n"), text)
				})
			},
		},
		{
			`request {int} matches {pattern}`, `request 1 matches "line \d+"`,
			"The request's text matches a Go regular expression. Requests count from 1.",
			func(s *Scenario, number int, pattern string) error { return requestMatches(s, number, pattern, true) },
		},
		{
			`request {int} does not match {pattern}`, `request 1 does not match "line \d+"`,
			"The request was made, and its text does not match.",
			func(s *Scenario, number int, pattern string) error { return requestMatches(s, number, pattern, false) },
		},
	})
}

// anyModel stands where a model's name would.
const anyModel = ""

func isTo(name string, request harness.Request) bool {
	return name == anyModel || request.Model == name
}

func (s *Scenario) requestsTo(name string) []harness.Request {
	return slices.DeleteFunc(s.world.Model().Requests(), func(request harness.Request) bool { return !isTo(name, request) })
}

// toModel follows "request" in a message.
func toModel(name string) string {
	if name == anyModel {
		return ""
	}
	return fmt.Sprintf(" to %q", name)
}

func wasSent(s *Scenario, name, text string) error {
	return s.eventually(func(context.Context) error {
		var texts []string
		for _, request := range s.requestsTo(name) {
			texts = append(texts, request.Spellings()...)
		}
		return expectContains("a request"+toModel(name), strings.Join(texts, "\n"), text)
	})
}

func wasNotSent(s *Scenario, name, text string) error {
	return s.atRest(func() error {
		for i, request := range s.world.Model().Requests() {
			all := strings.Join(append(request.Spellings(), request.Declarations), "\n")
			if err := expectLacks(fmt.Sprintf("request %d", i+1), all, text); err != nil && isTo(name, request) {
				return err
			}
		}
		return nil
	})
}

// awaitRequests waits until there are at least count.
func (s *Scenario) awaitRequests(count int) ([]harness.Request, error) {
	return s.awaitRequestsTo(anyModel, count)
}

func (s *Scenario) awaitRequestsTo(name string, count int) (requests []harness.Request, err error) {
	err = s.eventually(func(context.Context) error {
		if requests = s.requestsTo(name); len(requests) < count {
			return wrongCount(name, count, len(requests))
		}
		return nil
	})
	return requests, err
}

func wrongCount(name string, expected, seen int) error {
	return mismatch(fmt.Sprintf("the number of requests%s to be %d", toModel(name), expected), strconv.Itoa(seen))
}

func calledTimes(s *Scenario, name string, count int) error {
	if _, err := s.awaitRequestsTo(name, count); err != nil {
		return err
	}
	return s.atRest(func() error {
		if seen := len(s.requestsTo(name)); seen != count {
			return wrongCount(name, count, seen)
		}
		return nil
	})
}

func offeredTool(s *Scenario, tool string) error {
	return s.eventually(func(context.Context) error {
		var offered []string
		for _, request := range s.world.Model().Requests() {
			offered = append(offered, request.Tools...)
		}
		if slices.Contains(offered, tool) {
			return nil
		}
		slices.Sort(offered)
		return mismatch(fmt.Sprintf("the tool %q to be offered", tool), fmt.Sprintf("%q", slices.Compact(offered)))
	})
}

func requestMatches(s *Scenario, number int, pattern string, want bool) error {
	expression, err := regexp.Compile(pattern)
	if err != nil {
		return err
	}
	request, err := s.request(number)
	if err != nil {
		return err
	}
	texts := request.Spellings()
	at := slices.IndexFunc(texts, expression.MatchString)
	switch {
	case (at >= 0) == want:
		return nil
	case want:
		return mismatch(fmt.Sprintf("request %d to match %s", number, pattern), show(request.Text()))
	}
	return mismatch(fmt.Sprintf("request %d not to match %s", number, pattern), show(expression.FindString(texts[at])))
}
