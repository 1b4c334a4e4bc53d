package steps

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pivi/harness"
)

func init() {
	register([]definition{
		{
			`the model was sent {string}`, `the model was sent "Hi"`,
			"A request holds the text, in its system prompt or in any message.",
			func(s *Scenario, text string) error {
				return s.eventually(func(context.Context) error { return expectContains("a request", s.sent(), text) })
			},
		},
		{
			`the model was not sent {string}`, `the model was not sent "secret"`,
			"No request holds the text.",
			func(s *Scenario, text string) error {
				return s.atRest(func() error { return expectLacks("the requests", s.sent(), text) })
			},
		},
		{
			`the model was called {int} time(s)`, `the model was called 2 times`,
			"There are exactly that many requests once nothing is in flight.",
			calledTimes,
		},
		{
			`the model was offered the tool {string}`, `the model was offered the tool "read"`,
			"A request lists the tool.",
			offeredTool,
		},
		{
			`request {int} matches {string}`, `request 1 matches "line \d+"`,
			"The request's text matches a Go regular expression. Requests count from 1.",
			func(s *Scenario, number int, pattern string) error { return requestMatches(s, number, pattern, true) },
		},
		{
			`request {int} does not match {string}`, `request 1 does not match "line \d+"`,
			"The request was made, and its text does not match.",
			func(s *Scenario, number int, pattern string) error { return requestMatches(s, number, pattern, false) },
		},
		{
			`the tool {string} returned {string}`, `the tool "read" returned "apples"`,
			"A result of that tool holds the text.",
			toolReturned,
		},
	})
}

// sent is the text of every request so far.
func (s *Scenario) sent() string {
	var texts []string
	for _, request := range s.world.Model().Requests() {
		texts = append(texts, request.Text())
	}
	return strings.Join(texts, "\n")
}

// awaitRequests waits until there are at least count.
func (s *Scenario) awaitRequests(count int) (requests []harness.Request, err error) {
	err = s.eventually(func(context.Context) error {
		if requests = s.world.Model().Requests(); len(requests) < count {
			return wrongCount(count, len(requests))
		}
		return nil
	})
	return requests, err
}

func wrongCount(expected, seen int) error {
	return mismatch(fmt.Sprintf("the number of requests to be %d", expected), strconv.Itoa(seen))
}

func calledTimes(s *Scenario, count int) error {
	if _, err := s.awaitRequests(count); err != nil {
		return err
	}
	return s.atRest(func() error {
		if seen := len(s.world.Model().Requests()); seen != count {
			return wrongCount(count, seen)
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
	text := request.Text()
	switch {
	case expression.MatchString(text) == want:
		return nil
	case want:
		return mismatch(fmt.Sprintf("request %d to match %s", number, pattern), show(text))
	}
	return mismatch(fmt.Sprintf("request %d not to match %s", number, pattern), show(expression.FindString(text)))
}

// toolReturned goes by Pi's records, since the result of a run's last call may never reach the model, and a request
// may have a note added to a result. Requests give the results that have no record, as of a Pi in print mode.
func toolReturned(s *Scenario, tool, text string) error {
	return s.eventually(func(context.Context) error {
		results, recorded := s.recordedResults(tool)
		for _, request := range s.world.Model().Requests() {
			for _, message := range request.Messages {
				if message.Role == "toolResult" && message.Tool == tool && !recorded[message.CallID] &&
					!slices.Contains(results, message.Text) {
					results = append(results, message.Text)
				}
			}
		}
		if len(results) == 0 {
			return mismatch(fmt.Sprintf("a result of the tool %q", tool), "none")
		}
		return expectContains(fmt.Sprintf("a result of the tool %q", tool), strings.Join(results, "\n"), text)
	})
}

func (s *Scenario) recordedResults(tool string) (results []string, calls map[string]bool) {
	calls = map[string]bool{}
	for _, pi := range s.world.Pis() {
		for _, record := range pi.Records() {
			var end struct {
				ToolName, ToolCallID string
				Result               struct {
					Content []struct{ Text, MimeType string }
				}
			}
			if record.Type == "tool_execution_end" && json.Unmarshal(record.Line, &end) == nil && end.ToolName == tool {
				calls[end.ToolCallID] = true
				for _, part := range end.Result.Content {
					if part.MimeType != "" {
						part.Text = "[" + part.MimeType + "]"
					}
					results = append(results, part.Text)
				}
			}
		}
	}
	return results, calls
}
