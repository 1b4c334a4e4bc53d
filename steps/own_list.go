package steps

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// listed is one step of a list. Its phrase is settled as the file loads, so no argument's text can change it.
type listed struct {
	Text string
	Doc  *string

	phrase *phrase
	// arguments still hold their references.
	arguments []string
}

// reference is how a listed step names an argument of its list, from <1>.
var reference = regexp.MustCompile(`<\d{1,2}>`)

func referenceIndex(text string) int {
	number, _ := strconv.Atoi(strings.Trim(text, "<>")) // the pattern admits only what fits
	return number - 1
}

// linkLists finds the phrase of every listed step, and refuses a list that leads back to itself.
func (r Registry) linkLists() error {
	templates := map[*phrase]*regexp.Regexp{}
	for _, p := range r.all() {
		templates[p] = regexp.MustCompile(strings.ReplaceAll(p.expression.String(), digits, digits+"|"+reference.String()))
	}
	for _, list := range r.own {
		for i := range list.own.Steps {
			step := &list.own.Steps[i]
			if err := r.link(list, step, templates); err != nil {
				return fmt.Errorf("%s: `%s`: %w", list.own.location(), step.Text, err)
			}
		}
	}
	cleared := map[*phrase]bool{}
	for _, list := range r.own {
		if err := findCycle(list, nil, cleared); err != nil {
			return err
		}
	}
	return nil
}

func (r Registry) link(list *phrase, step *listed, templates map[*phrase]*regexp.Regexp) (err error) {
	text := leadingKeyword.ReplaceAllString(strings.TrimSpace(step.Text), "")
	found := slices.DeleteFunc(r.all(), func(p *phrase) bool { return !templates[p].MatchString(text) })
	if step.phrase, err = r.only(found, text); err != nil {
		return err
	}
	if step.phrase.takesDoc() != (step.Doc != nil) {
		return errors.New("a step that ends in a colon, and no other, is listed as { step, doc string }")
	}
	for i, captured := range templates[step.phrase].FindStringSubmatch(text)[1:] {
		step.arguments = append(step.arguments, step.phrase.unescape(i, captured))
	}
	if step.Doc != nil {
		step.arguments = append(step.arguments, *step.Doc)
	}
	for i, argument := range step.arguments {
		for _, name := range reference.FindAllString(argument, -1) {
			at := referenceIndex(name)
			if at < 0 || at >= len(list.kinds) {
				return fmt.Errorf("there is no argument %s: the pattern has %d", name, len(list.kinds))
			}
			if step.phrase.kinds[i] == "{int}" && list.kinds[at] != "{int}" {
				return fmt.Errorf("%s stands for a number here, so the pattern must have {int} for it", name)
			}
		}
	}
	return nil
}

func findCycle(p *phrase, path []*phrase, cleared map[*phrase]bool) error {
	if p.own == nil || cleared[p] {
		return nil
	}
	if start := slices.Index(path, p); start >= 0 {
		var names []string
		for _, member := range path[start:] {
			names = append(names, member.title())
		}
		return fmt.Errorf("%s: a list must not lead back to itself: %s -> `%s`", p.own.location(), strings.Join(names, " -> "), p.Pattern)
	}
	for _, step := range p.own.Steps {
		if err := findCycle(step.phrase, append(path, p), cleared); err != nil {
			return err
		}
	}
	cleared[p] = true
	return nil
}

// filled gives the step's arguments, with those of its list put in.
func (l listed) filled(given []string) (texts []string) {
	for _, argument := range l.arguments {
		texts = append(texts, reference.ReplaceAllStringFunc(argument, func(name string) string { return given[referenceIndex(name)] }))
	}
	return texts
}

func (o *ownStep) playList(s *Scenario, given []string) error {
	for _, step := range o.Steps {
		if s.ctx.Err() != nil {
			return context.Cause(s.ctx)
		}
		if err := step.phrase.perform(s, step.filled(given)); err != nil {
			return fmt.Errorf("%s: %s\n%w", o.location(), step.Text, err)
		}
	}
	return nil
}
