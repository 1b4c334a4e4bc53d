package steps

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pivi/internal/proc/standin"
)

func init() {
	register(aboutPrograms, []definition{
		{
			`the program {sought} was called with {words}`, `the program "gh" was called with "pr list"`,
			"The arguments of a call, with a space between each two, hold the text.",
			vetted{vetStandsIn, func(s *Scenario, name, text string) error {
				return s.awaitCall(name, "with "+show(text), func(call standin.Call) bool { return call.Has(text) })
			}},
		},
		{
			`the program {sought} was not called with {words}`, `the program "gh" was not called with "--force"`,
			"Once nothing is in flight, those of no call do.",
			vetted{vetStandsIn, notCalledWith},
		},
		{
			`the program {sought} was called {int} time(s)`, `the program "gh" was called 2 times`,
			"There are exactly that many calls once nothing is in flight.",
			vetted{vetStandsIn, programCalledTimes},
		},
		{
			`the program {sought} was given the input {sought}`, `the program "pbcopy" was given the input "Hello"`,
			"The standard input of a call holds the text. The program must be one that reads its input.",
			vetted{vetReadsInput, func(s *Scenario, name, text string) error {
				return s.awaitCall(name, "with the input "+show(text), func(call standin.Call) bool { return strings.Contains(call.Input, text) })
			}},
		},
	})
}

func vetStandsIn(r *rehearsal, texts ...string) error {
	if !r.facts["program "+texts[0]] {
		return fmt.Errorf(`only a stand-in's calls are recorded; add before this step: a program %q that prints ""`, texts[0])
	}
	return nil
}

func vetReadsInput(r *rehearsal, texts ...string) error {
	if !r.facts["input of "+texts[0]] {
		return fmt.Errorf("a stand-in leaves its input alone unless told; add before this step: a program %q that reads its input", texts[0])
	}
	return nil
}

func wrongCalls(name, expected string, calls []standin.Call) error {
	var lines []string
	for _, call := range calls {
		line := call.String()
		if call.Input != "" {
			line += fmt.Sprintf(" with the input %.500q", call.Input)
		}
		lines = append(lines, line)
	}
	seen := "no call"
	if len(calls) > 0 {
		seen = fmt.Sprintf("%d call(s): %s", len(calls), show(strings.Join(lines, "\n")))
	}
	return mismatch(fmt.Sprintf("the program %q %s", name, expected), seen)
}

func (s *Scenario) awaitCalls(name, how string, enough func([]standin.Call) bool) error {
	return s.withStandIns(func(set *standin.Set) error {
		return s.eventually(func(context.Context) error {
			if calls := set.Calls(name); !enough(calls) {
				return wrongCalls(name, "to be called "+how, calls)
			}
			return nil
		})
	})
}

func (s *Scenario) awaitCall(name, how string, fits func(standin.Call) bool) error {
	return s.awaitCalls(name, how, func(calls []standin.Call) bool { return slices.ContainsFunc(calls, fits) })
}

func (s *Scenario) callsAtRest(name string, check func([]standin.Call) error) error {
	return s.withStandIns(func(set *standin.Set) error {
		return s.atRest(func() error { return check(set.Calls(name)) })
	})
}

func notCalledWith(s *Scenario, name, text string) error {
	return s.callsAtRest(name, func(calls []standin.Call) error {
		if calls = slices.DeleteFunc(calls, func(call standin.Call) bool { return !call.Has(text) }); len(calls) > 0 {
			return wrongCalls(name, "not to be called with "+show(text), calls)
		}
		return nil
	})
}

func programCalledTimes(s *Scenario, name string, times int) error {
	how := fmt.Sprintf("%d time(s)", times)
	if err := s.awaitCalls(name, how, func(calls []standin.Call) bool { return len(calls) >= times }); err != nil {
		return err
	}
	return s.callsAtRest(name, func(calls []standin.Call) error {
		if len(calls) != times {
			return wrongCalls(name, "to be called "+how, calls)
		}
		return nil
	})
}
