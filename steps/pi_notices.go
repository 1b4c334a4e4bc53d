package steps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
)

func init() {
	register(aboutEffects, []definition{
		{
			`Pi notified {words}`, `Pi notified "Saved"`,
			"An extension has given `ctx.ui.notify` a text that holds this one, at any level.",
			func(s *Scenario, text string) error { return s.expectNotices("", text, 1) },
		},
		{
			`Pi notified the warning {words}`, `Pi notified the warning "Slow"`,
			"The same, at that level.",
			func(s *Scenario, text string) error { return s.expectNotices("warning", text, 1) },
		},
		{
			`Pi notified the error {words}`, `Pi notified the error "Failed"`,
			"The same, at that level. The handler guard then lets an editor show it as an error.",
			func(s *Scenario, text string) error {
				err := s.expectNotices("error", text, 1)
				if err == nil {
					s.world.Errors().AllowShown(text)
				}
				return err
			},
		},
		{
			`Pi notified {words} {int} time(s)`, `Pi notified "Saved" 2 times`,
			"Exactly that many notices hold the text, once nothing is in flight.",
			notifiedTimes,
		},
		{
			`Pi did not notify {words}`, `Pi did not notify "Failed"`,
			"No notice of any Pi holds the text.",
			func(s *Scenario, text string) error { return notifiedTimes(s, text, 0) },
		},
		{
			`Pi logged {words}`, `Pi logged "cache miss"`,
			"A Pi or its extensions wrote the text to `console` or to standard error.",
			func(s *Scenario, text string) error {
				return s.withPi(func(context.Context) error { return expectContains("Pi's log", s.logged(), text) })
			},
		},
		{
			`Pi did not log {words}`, `Pi did not log "token"`,
			"None wrote the text there.",
			func(s *Scenario, text string) error {
				return s.withSettledPi(func() error { return expectLacks("Pi's log", s.logged(), text) })
			},
		},
		{
			`Pi reports the error {words}`, `Pi reports the error "is not a function"`,
			"A handler, command, shortcut or renderer has thrown an error with the text. The handler guard then lets that pass.",
			func(s *Scenario, text string) error {
				if err := s.needPi(); err != nil {
					return err
				}
				return s.world.Errors().ExpectOfPi(s.ctx, text)
			},
		},
	})
}

// withPi starts a Pi if need be, and waits until check passes.
func (s *Scenario) withPi(check func(context.Context) error) error {
	if err := s.needPi(); err != nil {
		return err
	}
	return s.eventually(check)
}

// withSettledPi starts a Pi if need be, and checks once when nothing is in flight.
func (s *Scenario) withSettledPi(check func() error) error {
	if err := s.needPi(); err != nil {
		return err
	}
	return s.atRest(func() error {
		if !s.world.Pis().AnyStarted() {
			return errors.New("no Pi has been started, so this step could check nothing")
		}
		return check()
	})
}

// countNotices takes an empty level for any. It also describes all that there are.
func (s *Scenario) countNotices(level, text string) (count int, seen string) {
	var lines []string
	for _, notice := range s.world.Pis().Notices() {
		lines = append(lines, notice.String())
		if strings.Contains(notice.Text, text) && (level == "" || level == notice.Level) {
			count++
		}
	}
	return count, fmt.Sprintf("%d among the notices %s", count, show(strings.Join(lines, "\n")))
}

func (s *Scenario) expectNotices(level, text string, least int) error {
	return s.withPi(func(context.Context) error {
		if count, seen := s.countNotices(level, text); count < least {
			return mismatch(fmt.Sprintf("%d %s(s) with %s", least, cmp.Or(level, "notice"), show(text)), seen)
		}
		return nil
	})
}

func notifiedTimes(s *Scenario, text string, wanted int) error {
	if err := s.expectNotices("", text, wanted); err != nil {
		return err
	}
	return s.withSettledPi(func() error {
		if count, seen := s.countNotices("", text); count != wanted {
			return mismatch(fmt.Sprintf("%d notice(s) with %s", wanted, show(text)), seen)
		}
		return nil
	})
}

func (s *Scenario) logged() string {
	var all strings.Builder
	for _, pi := range s.world.Pis().Said() {
		all.WriteString(pi.Log)
	}
	return all.String()
}
