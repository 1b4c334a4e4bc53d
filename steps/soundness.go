package steps

import (
	"fmt"
	"strings"
)

func init() {
	register(aboutUnknown, []definition{
		{
			`every line must fit Pi's terminal`, `every line must fit Pi's terminal`,
			"In each Pi that starts from now on, it breaks the handler guard that an extension's component draws a line wider than its room.",
			vetted{needsTerminal, func(s *Scenario) error { s.world.Pis().Setup.MeasureLines(); return nil }},
		},
		{
			`Pi's output is only records`, `Pi's output is only records`,
			"Once nothing is in flight, no Pi in RPC mode has had anything else on its standard output.",
			func(s *Scenario) error {
				return s.atRest(func() error {
					if stray := s.world.Pis().StrayOutput(); len(stray) > 0 {
						return mismatch("only records on Pi's standard output", show(strings.Join(stray, "\n")))
					}
					return nil
				})
			},
		},
		{
			`the model was called at most {int} time(s)`, `the model was called at most 1 time`,
			"There are no more requests than that, once nothing is in flight.",
			func(s *Scenario, most int) error { return s.atRest(func() error { return calledAtMost(s, most) }) },
		},
	})
}

func calledAtMost(s *Scenario, most int) error {
	requests := s.world.Model().Requests()
	if len(requests) <= most {
		return nil
	}
	const pastTheMost = 3
	seen := []string{fmt.Sprintf("%d requests", len(requests))}
	for i, request := range requests[:min(len(requests), most+pastTheMost)] {
		caller := "the session's run"
		if request.Session == "" {
			caller = "outside the session's run"
		}
		seen = append(seen, fmt.Sprintf("  request %d, from %s: %.100q", i+1, caller, request.Prompt))
	}
	return mismatch(fmt.Sprintf("at most %d request(s)", most), strings.Join(seen, "\n"))
}
