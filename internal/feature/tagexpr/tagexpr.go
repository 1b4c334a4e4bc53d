// Package tagexpr parses Cucumber tag expressions, such as "@a and not (@b or @c)".
package tagexpr

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// maxTokens bounds the parser's recursion, far above any expression that a person writes.
const maxTokens = 10_000

// Expr reports whether a scenario with these tags is chosen.
type Expr func(tags []string) bool

var (
	tokenPattern  = regexp.MustCompile(`(?s)[()]|(?:\\.|[^\s()])+`)
	tagPattern    = regexp.MustCompile(`^@(?:\\[\s()\\]|[^\\])+$`)
	escapePattern = regexp.MustCompile(`(?s)\\(.)`)
)

// Parse reads an expression. "not" binds tightest, then "and", then "or". An empty one chooses everything.
func Parse(text string) (Expr, error) {
	p := parser{tokens: tokenPattern.FindAllString(text, maxTokens+1)}
	if len(p.tokens) == 0 {
		return func([]string) bool { return true }, nil
	}
	if len(p.tokens) > maxTokens {
		return nil, fmt.Errorf("it has more than %d words", maxTokens)
	}
	expr, err := p.or()
	if err == nil && len(p.tokens) > 0 {
		return nil, p.expected(`"and" or "or"`)
	}
	return expr, err
}

type parser struct{ tokens []string }

func (p *parser) take(word string) bool {
	if len(p.tokens) == 0 || !strings.EqualFold(p.tokens[0], word) {
		return false
	}
	p.tokens = p.tokens[1:]
	return true
}

func (p *parser) expected(what string) error {
	if len(p.tokens) == 0 {
		return errors.New("expected " + what + " at the end")
	}
	return fmt.Errorf("expected %s, found %q", what, p.tokens[0])
}

func (p *parser) or() (Expr, error) {
	return p.chain("or", p.and, func(a, b bool) bool { return a || b })
}

func (p *parser) and() (Expr, error) {
	return p.chain("and", p.operand, func(a, b bool) bool { return a && b })
}

func (p *parser) chain(word string, operand func() (Expr, error), join func(a, b bool) bool) (Expr, error) {
	left, err := operand()
	if err != nil || !p.take(word) {
		return left, err
	}
	right, err := p.chain(word, operand, join)
	return func(tags []string) bool { return join(left(tags), right(tags)) }, err
}

func (p *parser) operand() (Expr, error) {
	switch {
	case p.take("not"):
		inner, err := p.operand()
		return func(tags []string) bool { return !inner(tags) }, err
	case p.take("("):
		inner, err := p.or()
		if err == nil && !p.take(")") {
			err = p.expected(`")"`)
		}
		return inner, err
	case len(p.tokens) > 0 && tagPattern.MatchString(p.tokens[0]):
		tag := escapePattern.ReplaceAllString(p.tokens[0], "$1")
		p.tokens = p.tokens[1:]
		return func(tags []string) bool { return slices.Contains(tags, tag) }, nil
	}
	return nil, p.expected("a tag that starts with @")
}
