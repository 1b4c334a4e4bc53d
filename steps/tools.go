package steps

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pivi/harness/piwatch"
)

func init() {
	register(aboutRequests, []definition{
		{
			`the tool {sought} returned {sought}`, `the tool "read" returned "apples"`,
			"A result of that tool is no error, and holds the text.",
			func(s *Scenario, tool, text string) error {
				return s.expectResult(tool, "to return a result that contains "+show(text), func(result piwatch.ToolResult) bool {
					return !result.Failed && strings.Contains(result.Text, text)
				})
			},
		},
		{
			`the tool {sought} returned exactly:`, `the tool "read" returned exactly:`,
			"A result of that tool is no error, and is the text, with or without one final newline.",
			func(s *Scenario, tool, text string) error {
				return s.expectResult(tool, "to return exactly "+show(text), func(result piwatch.ToolResult) bool {
					return !result.Failed && (result.Text == text || result.Text == text+"\n")
				})
			},
		},
		{
			`the newest result of {sought} contains {sought}`, `the newest result of "todo" contains "No tasks"`,
			"Once nothing is in flight, the last result of that tool holds the text, be it an error or not.",
			func(s *Scenario, tool, text string) error { return s.expectNewestResult(tool, text, expectContains) },
		},
		{
			`the newest result of {sought} does not contain {sought}`, `the newest result of "todo" does not contain "Buy milk"`,
			"There is one, and it does not hold the text.",
			func(s *Scenario, tool, text string) error { return s.expectNewestResult(tool, text, expectLacks) },
		},
		{
			`the tool {sought} failed with {words}`, `the tool "read" failed with "ENOENT"`,
			"A result of that tool is an error, and holds the text. The tool guard then lets such failures pass.",
			func(s *Scenario, tool, text string) error {
				err := s.expectResult(tool, "to fail with "+show(text), func(result piwatch.ToolResult) bool {
					return result.Failed && strings.Contains(result.Text, text)
				})
				if err == nil {
					s.world.Pis().Calls.AllowFailure(tool, text)
				}
				return err
			},
		},
	})
}

func (s *Scenario) expectNewestResult(tool, text string, expect func(subject, seen, text string) error) error {
	if err := s.expectResult(tool, "to have a result", func(piwatch.ToolResult) bool { return true }); err != nil {
		return err
	}
	return s.atRest(func() error {
		results := slices.DeleteFunc(s.world.Pis().Calls.Results(), func(result piwatch.ToolResult) bool { return result.Tool != tool })
		return expect(fmt.Sprintf("result %d of %q", len(results), tool), results[len(results)-1].Text, text)
	})
}

func (s *Scenario) expectResult(tool, expected string, fits func(piwatch.ToolResult) bool) error {
	return s.eventually(func(context.Context) error {
		var seen, others []string
		for _, result := range s.world.Pis().Calls.Results() {
			switch {
			case result.Tool != tool:
				others = append(others, result.Tool)
			case fits(result):
				return nil
			case result.Failed:
				seen = append(seen, "it failed with "+show(result.Text))
			default:
				seen = append(seen, "it returned "+show(result.Text))
			}
		}
		if slices.Sort(others); len(seen) == 0 {
			seen = []string{fmt.Sprintf("no result of it; the tools with a result are %q", slices.Compact(others))}
		}
		const mostShown = 5
		return mismatch(fmt.Sprintf("the tool %q %s", tool, expected), strings.Join(seen[max(0, len(seen)-mostShown):], "\n"))
	})
}
