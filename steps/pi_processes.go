package steps

import (
	"context"
	"fmt"
	"slices"
	"strconv"
)

func init() {
	register(aboutRunning, []definition{
		{
			`Pi has {int} running process(es)`, `Pi has 2 running processes`,
			"Exactly that many Pis in RPC mode or in the terminal are alive once nothing is in flight.",
			func(s *Scenario, count int) error {
				return s.expectPis("running", count, func() int { return len(s.world.Pis().Alive()) })
			},
		},
		{
			`Pi was started {int} time(s)`, `Pi was started 1 time`,
			"Exactly that many Pis in RPC mode or in the terminal have been started once nothing is in flight.",
			func(s *Scenario, count int) error {
				return s.expectPis("started", count, func() int { return len(s.world.Pis().Lasting()) })
			},
		},
		{
			`Pi is killed`, `Pi is killed`,
			"Sends SIGKILL to the newest Pi that is alive.",
			func(s *Scenario) error { return s.world.Pis().KillNewest(s.ctx) },
		},
		{
			`Pi ends`, `Pi ends`,
			"One more Pi has exited or died. The exit guard then lets that end pass.",
			func(s *Scenario) error {
				return s.world.Pis().Ends.Expect(s.ctx, "in any way", func(int) bool { return true })
			},
		},
		{
			`Pi exits with code {int}`, `Pi exits with code 1`,
			"The same, for a Pi that has exited with this code.",
			func(s *Scenario, wanted int) error {
				return s.world.Pis().Ends.Expect(s.ctx, fmt.Sprintf("with code %d", wanted), func(code int) bool { return code == wanted })
			},
		},
		{
			`Pi was given the argument {sought} {int} time(s)`, `Pi was given the argument "--session" 1 time`,
			"Exactly that many of the Pis in RPC mode or in the terminal had the argument, once nothing is in flight.",
			func(s *Scenario, argument string, count int) error {
				return s.expectPis("with the argument "+argument, count, func() (seen int) {
					for _, pi := range s.world.Pis().Lasting() {
						if slices.Contains(pi.Args, argument) {
							seen++
						}
					}
					return seen
				})
			},
		},
	})
}

// expectPis waits for the count, and then sees that it holds at rest.
func (s *Scenario) expectPis(what string, expected int, count func() int) error {
	check := func() error {
		if seen := count(); seen != expected {
			return mismatch(fmt.Sprintf("%d Pis %s", expected, what), strconv.Itoa(seen))
		}
		return nil
	}
	if err := s.eventually(func(context.Context) error { return check() }); err != nil {
		return err
	}
	return s.atRest(check)
}
