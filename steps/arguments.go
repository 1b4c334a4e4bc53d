package steps

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// ErrVacuous marks a step whose argument decides its outcome, whatever happens in the scenario.
var ErrVacuous = errors.New("this step could check nothing")

// refusals has the kinds of quoted argument that not every text suits. Each says what is wrong with one.
var refusals = map[string]func(text string) error{
	"{sought}": func(text string) error {
		if text == "" {
			return errors.New("its text is empty; give the text to look for")
		}
		return nil
	},
	"{words}": func(text string) error {
		if strings.TrimSpace(text) == "" {
			return errors.New("its text is empty or blank; give the text to look for")
		}
		return nil
	},
	"{pattern}": func(text string) error {
		// One that does not compile fails its step.
		if expression, err := regexp.Compile(text); err == nil && expression.MatchString("") && expression.MatchString("\x00") {
			return errors.New("its regular expression matches every text")
		}
		return nil
	},
}

var negation = regexp.MustCompile(`\b(not|no|never|nothing)\b`)

// refuse looks at the text of each argument and then the doc string, also where a list passes them on.
// unfilled are the words in angle brackets that the scenario's examples have no column for.
func (p *phrase) refuse(texts, unfilled []string) error {
	for i, text := range texts {
		if refusal := refusals[p.kinds[i]]; refusal != nil {
			if err := refusal(text); err != nil {
				return fmt.Errorf("%w: %w", ErrVacuous, err)
			}
		}
		for _, name := range unfilled {
			if strings.Contains(text, name) && negation.MatchString(p.Pattern) {
				return fmt.Errorf("%w: the examples have no column for %s; if you mean that very text, put it in a column", ErrVacuous, name)
			}
		}
	}
	if p.own == nil {
		return nil
	}
	for _, step := range p.own.Steps {
		if err := step.phrase.refuse(step.filled(texts), unfilled); err != nil {
			return fmt.Errorf("%s: %s: %w", p.own.location(), step.Text, err)
		}
	}
	return nil
}
