package steps

import (
	"context"
	"errors"
	"fmt"

	"pivi/harness/piwatch"
	"pivi/harness/wait"
)

// statePair is a check of Pi's state, and its "not".
type statePair struct {
	pattern, negated string
	// examples has a text for each argument, of which there are one or two.
	examples    []string
	description string
	vet         func(*rehearsal, ...string) error
	// fleeting lets it pass while Pi is at work. Any other waits for a pause, so as not to see a session that is half set up.
	fleeting bool
	// blind, if set, says why the check cannot see all that it should.
	blind func(piwatch.State) error
	// check also describes the part of the state that counts.
	check func(state piwatch.State, texts []string) (fits bool, seen string)
}

func (p statePair) definitions() []definition {
	return []definition{p.define(p.pattern, p.description, p.holds), p.define(p.negated, "The opposite.", p.doesNotHold)}
}

func (p statePair) define(pattern, description string, run func(*Scenario, ...string) error) definition {
	var typed any = func(s *Scenario, text string) error { return run(s, text) }
	if len(p.examples) == 2 {
		typed = func(s *Scenario, first, second string) error { return run(s, first, second) }
	}
	return definition{pattern, filledIn(pattern, p.examples), description, vetted{p.vet, typed}}
}

func filledIn(pattern string, texts []string) string {
	next := -1
	return patternArgument.ReplaceAllStringFunc(pattern, func(string) string {
		next++
		return fmt.Sprintf("%q", texts[next])
	})
}

func (p statePair) holds(s *Scenario, texts ...string) error {
	if err := s.needPi(); err != nil {
		return err
	}
	if !p.fleeting {
		if err := s.world.WaitForRest(s.ctx, wait.Paused); err != nil {
			return err
		}
	}
	return s.eventually(func(ctx context.Context) error { return p.expect(ctx, s, texts, true) })
}

func (p statePair) doesNotHold(s *Scenario, texts ...string) error {
	return s.withSettledPi(func() error {
		ctx, cancel := context.WithTimeout(s.ctx, s.world.Config().Timeout)
		defer cancel()
		return p.expect(ctx, s, texts, false)
	})
}

func (p statePair) expect(ctx context.Context, s *Scenario, texts []string, wanted bool) error {
	state, err := s.world.Pis().Look(ctx)
	if err != nil {
		return err
	}
	var blind error
	if p.blind != nil {
		blind = p.blind(state)
	}
	switch fits, seen := p.check(state, texts); {
	case fits && wanted:
		return nil
	case wanted:
		return errors.Join(mismatch("that "+filledIn(p.pattern, texts), seen), blind)
	case !fits:
		return blind
	default:
		return mismatch("that "+filledIn(p.negated, texts), seen)
	}
}
