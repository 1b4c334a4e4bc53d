package steps

import (
	"fmt"
	"path/filepath"

	"pivi/internal/feature"
)

// vetted is a definition's Run for a step in which a mistake can be found before anything starts.
type vetted struct {
	// vet gets the text of each argument, and then the doc string.
	vet func(r *rehearsal, texts ...string) error
	run any
}

// rehearsal is what is known of a scenario, up to a step, without running it.
type rehearsal struct {
	featureDir string
	// facts are what the vets of earlier steps have noted, such as "model big".
	facts map[string]bool
}

func newRehearsal(scenario *feature.Scenario) *rehearsal {
	return &rehearsal{featureDir: filepath.Dir(scenario.File.Path), facts: map[string]bool{}}
}

// Rehearse returns, for each step of a scenario, why it cannot run, or nil. It starts nothing.
func (r Registry) Rehearse(scenario *feature.Scenario) []error {
	soFar := newRehearsal(scenario)
	problems := make([]error, len(scenario.Steps))
	for i, step := range scenario.Steps {
		p, texts, err := r.resolve(step, scenario.Unfilled)
		if err == nil {
			err = p.rehearse(soFar, texts)
		}
		problems[i] = err
	}
	return problems
}

func (p *phrase) rehearse(soFar *rehearsal, texts []string) error {
	if p.vet != nil {
		return p.vet(soFar, texts...)
	}
	if p.own == nil {
		return nil
	}
	for _, step := range p.own.Steps {
		if err := step.phrase.rehearse(soFar, step.filled(texts)); err != nil {
			return fmt.Errorf("%s: %s\n%w", p.own.location(), step.Text, err)
		}
	}
	return nil
}
