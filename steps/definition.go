// Package steps defines the phrases that features are written in. Each file registers a table of its own.
package steps

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"
)

// definition is one phrase.
//
// In Pattern, {string} stands for a quoted argument, {int} for a number and (s) or (es) for an optional plural.
// {code} is a quoted argument in Lua or Vim script, whose own quotes, \n and \t stay as written.
// {sought}, {words} and {pattern} are a {string} that arguments.go can refuse, and may follow a final colon.
// A pattern that ends in a colon takes a doc string. Run is a func(*Scenario, ...) error with a string
// or an int for each argument, and a last string for the doc string. It may come wrapped in a vetted.
type definition struct {
	Pattern     string
	Example     string
	Description string
	Run         any
}

type phrase struct {
	definition
	subject    string
	expression *regexp.Regexp
	// kinds has each argument's placeholder, and then the doc string's.
	kinds []string
	// own is set, in place of Run, for a phrase from a file of the user's.
	own *ownStep
	// vet is nil unless Run was a vetted.
	vet func(*rehearsal, ...string) error
}

// phrases are the built-in ones.
var phrases []*phrase

const (
	digits = `\d{1,9}`
	quoted = `"((?:[^"\\]|\\.)*)"`
)

var (
	patternArgument = regexp.MustCompile(`\{(string|sought|words|pattern|code|int)\}`)
	placeholders    = strings.NewReplacer(`\{code\}`, `"((?s:.*))"`, `\{string\}`, quoted, `\{sought\}`, quoted, `\{words\}`, quoted,
		`\{pattern\}`, quoted, `\{int\}`, "("+digits+")", `\(s\)`, `s?`, `\(es\)`, `(?:es)?`)
	docKind = regexp.MustCompile(`:(\{(?:sought|words)\})?$`)
)

// register adds phrases to a subject of the catalog. A file calls it from its init function.
func register(subject string, table []definition) {
	for _, d := range table {
		phrases = append(phrases, compile(subject, d))
	}
}

func compile(subject string, d definition) *phrase {
	doc := docKind.FindStringSubmatch(d.Pattern)
	d.Pattern = docKind.ReplaceAllString(d.Pattern, ":")
	source := placeholders.Replace(regexp.QuoteMeta(d.Pattern))
	p := &phrase{definition: d, subject: subject, expression: regexp.MustCompile("^" + source + "$"), kinds: patternArgument.FindAllString(d.Pattern, -1)}
	if wrapped, ok := d.Run.(vetted); ok {
		p.vet = wrapped.vet
		p.Run = wrapped.run
	}
	if doc != nil {
		p.kinds = append(p.kinds, cmp.Or(doc[1], "{string}"))
	}
	return p
}

func (d definition) takesDoc() bool { return strings.HasSuffix(d.Pattern, ":") }

// title names the phrase in an error.
func (p *phrase) title() string {
	if p.own == nil {
		return fmt.Sprintf("the built-in `%s`", p.Pattern)
	}
	return fmt.Sprintf("`%s` (%s)", p.Pattern, p.own.location())
}

// unescape gives the text that argument i stands for.
func (p *phrase) unescape(i int, written string) string {
	if p.kinds[i] == "{code}" {
		return codeEscapes.Replace(written)
	}
	return escapes.Replace(written)
}

// arguments gives the text of each argument in a step that matches.
func (p *phrase) arguments(text string) (texts []string) {
	for i, written := range p.expression.FindStringSubmatch(text)[1:] {
		texts = append(texts, p.unescape(i, written))
	}
	return texts
}

// perform runs the step, given the text of each argument and then the doc string.
func (p *phrase) perform(s *Scenario, texts []string) error {
	if err := s.reviveOwnPi(); err != nil {
		return err
	}
	if p.own != nil && p.own.Kind == "list" {
		return p.own.playList(s, texts)
	}
	arguments := make([]any, len(texts))
	for i, text := range texts {
		if arguments[i] = text; p.kinds[i] == "{int}" {
			arguments[i], _ = strconv.Atoi(text) // {int} admits only what fits
		}
	}
	if p.own != nil {
		return p.own.call(s, arguments)
	}
	values := []reflect.Value{reflect.ValueOf(s)}
	for _, argument := range arguments {
		values = append(values, reflect.ValueOf(argument))
	}
	err, _ := reflect.TypeAssert[error](reflect.ValueOf(p.Run).Call(values)[0])
	return err
}

// escapes leaves any other backslash alone, for regular expressions and key notation.
var escapes = strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\n`, "\n", `\t`, "\t")

var codeEscapes = strings.NewReplacer(`\"`, `"`, `\\`, `\`)
