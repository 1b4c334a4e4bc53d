package steps

import (
	"errors"
	"fmt"
	"time"

	"pivi/harness"
	"pivi/harness/piwatch"
	"pivi/harness/wait"
	"pivi/internal/pi/model"
)

// maxSpareReplies ends an extension's loop that goes on until the model says that it is done.
const maxSpareReplies = 25

func init() {
	register(aboutUnknown, []definition{
		{
			`every dialog is cancelled`, `every dialog is cancelled`,
			"From now on each dialog of a Pi in RPC mode or in its terminal is cancelled, once it has been drawn. " +
				"A component gets Escape, `q` and Ctrl-C in turn. A loader, or a program that has the terminal, first has a third of `--timeout`.",
			func(s *Scenario) error { s.world.CancelEveryDialog(); return nil },
		},
		{
			`a tool may refuse its arguments`, `a tool may refuse its arguments`,
			"The tool guard then lets a call fail or be blocked, and `renderCall` may throw while the arguments stream. A `tool_call` handler that throws is still a violation, " +
				"and so is a slip in a tool's code, such as reading a property of `undefined`.",
			func(s *Scenario) error { s.world.Pis().Calls.AllowRefusals(); return nil },
		},
		{
			`Pi may try the network`, `Pi may try the network`,
			"Every attempt is still stopped, but none fails the run. Nor does a handler that then throws an error with its host, " +
				"`fetch failed`, `ECONNREFUSED` or `ENOTFOUND`.",
			func(s *Scenario) error { s.world.Network().ExcuseAll(); return nil },
		},
		{
			`an extension may quit Pi`, `an extension may quit Pi`,
			"`ctx.shutdown()` is then no fault, and the scenario's own Pi is restarted before the next step.",
			func(s *Scenario) error { s.world.Pis().Ends.AllowShutdown(); return nil },
		},
		{
			`the model replies {string} to any other request`, `the model replies "OK." to any other request`,
			fmt.Sprintf("Answers the requests for which the script has no reply. After %d of them it fails, which ends most loops.", maxSpareReplies),
			spareReplies,
		},
		{
			`Pi is idle, if need be after an abort`, `Pi is idle, if need be after an abort`,
			"For a tool that may wait for something. If it still runs at the deadline, Pi is aborted, and must be idle then.",
			idleOrAborted,
		},
	})
}

func spareReplies(s *Scenario, text string) error {
	given := 0
	s.world.Model().SetFallback(func(model.Request) (harness.Reply, time.Duration) {
		if given++; given > maxSpareReplies {
			return harness.Reply{Failure: "The scripted model has had enough."}, 0
		}
		return harness.Reply{Text: text}, 0
	})
	return nil
}

func idleOrAborted(s *Scenario) error {
	err := s.world.Idle(s.ctx)
	if err == nil || wait.IsFinal(err) || s.ctx.Err() != nil || !s.world.Pis().Calls.AnyRunning() {
		return err
	}
	if s.world.Pis().Act(s.ctx, piwatch.Action{Name: "abort"}) != nil || s.world.Idle(s.ctx) != nil {
		return errors.Join(err, errors.New("an abort did not end that either"))
	}
	return nil
}

// reviveOwnPi restarts the scenario's own Pi if an extension has quit it, and may.
func (s *Scenario) reviveOwnPi() error {
	if !s.ownPi.Started() || !s.world.Pis().Ends.ShutDown() {
		return nil
	}
	if err := s.world.Settle(s.ctx); err != nil || len(s.world.Pis().Alive()) > 0 {
		return err
	}
	return s.ownPi.Restart(s.ctx)
}
