package steps

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/cucumber/godog"

	"pivi/internal/feature"
)

// Registry is the phrases of one run. Its zero value has the built-in ones, and Load adds the user's own.
type Registry struct{ own []*phrase }

// ErrAmbiguous marks a step that several phrases match.
var ErrAmbiguous = errors.New("ambiguous step")

func (r Registry) all() []*phrase { return slices.Concat(phrases, r.own) }

// matching gives the phrases that fit the text of a feature's step.
func (r Registry) matching(text string) []*phrase {
	return slices.DeleteFunc(r.all(), func(p *phrase) bool { return !p.expression.MatchString(text) })
}

// IsPhrase reports whether the text is that of a step, without its keyword.
func (r Registry) IsPhrase(text string) bool { return len(r.matching(text)) > 0 }

// Pattern names the phrase that a step's text is of. It is empty unless exactly one fits.
func (r Registry) Pattern(text string) string {
	if found := r.matching(text); len(found) == 1 {
		return found[0].Pattern
	}
	return ""
}

// Check says why a step cannot run, whatever comes before it.
func (r Registry) Check(scenario *feature.Scenario, step feature.Step) error {
	_, _, err := r.resolve(step, scenario.Unfilled)
	return err
}

// resolve gives a step's phrase, and the text of each argument and then the doc string.
func (r Registry) resolve(step feature.Step, unfilled []string) (*phrase, []string, error) {
	p, err := r.only(r.matching(step.Text), step.Text)
	switch {
	case err != nil:
		return nil, nil, err
	case step.HasTable:
		return nil, nil, errors.New("this step takes no table; remove it")
	case p.takesDoc() && !step.HasDoc:
		return nil, nil, errors.New(`this step needs a doc string: put its text below it, between two lines of """`)
	case step.HasDoc && !p.takesDoc():
		return nil, nil, errors.New("this step takes no doc string; only a phrase that ends in a colon does")
	}
	texts := p.arguments(step.Text)
	if step.HasDoc {
		texts = append(texts, step.Doc)
	}
	return p, texts, p.refuse(texts, unfilled)
}

// only wants exactly one phrase to have been found for the text.
func (r Registry) only(found []*phrase, text string) (*phrase, error) {
	switch len(found) {
	case 0:
		return nil, r.undefined(text)
	case 1:
		return found[0], nil
	}
	return nil, fmt.Errorf("%w: it matches both %s and %s; reword a pattern", ErrAmbiguous, found[0].title(), found[1].title())
}

// Bind gives godog every phrase, to run on whichever scenario current returns.
func (r Registry) Bind(suite *godog.ScenarioContext, current func() *Scenario) {
	for _, p := range r.all() {
		suite.Step(p.expression, p.handler(current))
	}
}

// handler builds the function that godog calls: a string for each argument, then the doc string.
func (p *phrase) handler(current func() *Scenario) any {
	in := slices.Repeat([]reflect.Type{reflect.TypeFor[string]()}, p.expression.NumSubexp())
	if p.takesDoc() {
		in = append(in, reflect.TypeFor[*godog.DocString]())
	}
	signature := reflect.FuncOf(in, []reflect.Type{reflect.TypeFor[error]()}, false)
	return reflect.MakeFunc(signature, func(given []reflect.Value) []reflect.Value {
		var texts []string
		for i, value := range given {
			if doc, ok := reflect.TypeAssert[*godog.DocString](value); ok {
				texts = append(texts, doc.Content)
			} else {
				texts = append(texts, p.unescape(i, value.String()))
			}
		}
		err := p.perform(current(), texts)
		return []reflect.Value{reflect.ValueOf(&err).Elem()}
	}).Interface()
}
