package steps

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"pivi/harness"
)

func init() {
	register([]definition{
		{
			`Pi has {int} running process(es)`, `Pi has 2 running processes`,
			"Exactly that many Pis in RPC mode are alive once nothing is in flight.",
			func(s *Scenario, count int) error {
				return s.expectPis("running", count, func() int { return len(s.running()) })
			},
		},
		{
			`Pi was started {int} time(s)`, `Pi was started 1 time`,
			"Exactly that many Pis in RPC mode have been started once nothing is in flight.",
			func(s *Scenario, count int) error {
				return s.expectPis("started", count, func() int { return len(s.world.Pis()) })
			},
		},
		{
			`Pi is killed`, `Pi is killed`,
			"Sends SIGKILL to the newest Pi that is alive.",
			func(s *Scenario) error {
				running := s.running()
				if len(running) == 0 {
					return errors.New("no Pi is running")
				}
				return running[len(running)-1].Kill()
			},
		},
	})
}

func (s *Scenario) running() []*harness.Pi {
	return slices.DeleteFunc(s.world.Pis(), func(pi *harness.Pi) bool { return !pi.Alive() })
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
