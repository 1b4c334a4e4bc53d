// Package steps defines the phrases that features are written in. Each file is one subject, and registers its own table.
package steps

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cucumber/godog"
)

// definition is one phrase.
//
// In Pattern, {string} stands for a quoted argument, {int} for a number and (s) or (es) for an optional plural.
// {code} is a quoted argument in Lua or Vim script, whose own quotes, \n and \t stay as written.
// A pattern that ends in a colon takes a doc string. Run is a func(*Scenario, ...) error with a string
// or an int for each argument, and a last string for the doc string.
type definition struct {
	Pattern     string
	Example     string
	Description string
	Run         any
}

type phrase struct {
	definition
	expression *regexp.Regexp
}

var phrases []phrase

var placeholders = strings.NewReplacer(`\{code\}`, `"(?P<code>.*)"`,
	`\{string\}`, `"((?:[^"\\]|\\.)*)"`, `\{int\}`, `(\d{1,9})`, `\(s\)`, `s?`, `\(es\)`, `(?:es)?`)

// register adds a subject's phrases. A subject calls it from its init function.
func register(table []definition) {
	for _, d := range table {
		source := placeholders.Replace(regexp.QuoteMeta(d.Pattern))
		phrases = append(phrases, phrase{d, regexp.MustCompile("^" + source + "$")})
	}
}

func (d definition) takesDoc() bool { return strings.HasSuffix(d.Pattern, ":") }

// IsPhrase reports whether the text is that of a step, without its keyword.
func IsPhrase(text string) bool {
	return slices.ContainsFunc(phrases, func(p phrase) bool { return p.expression.MatchString(text) })
}

// Check says why a step cannot run, so that a scenario with a mistake in it starts nothing.
func Check(text string, hasDoc, hasTable bool) error {
	for _, p := range phrases {
		switch {
		case !p.expression.MatchString(text):
			continue
		case hasTable:
			return errors.New("this step takes no table; remove it")
		case p.takesDoc() && !hasDoc:
			return errors.New(`this step needs a doc string: put its text below it, between two lines of """`)
		case hasDoc && !p.takesDoc():
			return errors.New("this step takes no doc string; only a phrase that ends in a colon does")
		}
		return nil
	}
	return errors.New(`undefined step; use a phrase that docs/e2e.md lists, and write a quote inside an argument as \"`)
}

// Bind gives godog every phrase, to run on whichever scenario current returns.
func Bind(suite *godog.ScenarioContext, current func() *Scenario) {
	for _, p := range phrases {
		suite.Step(p.expression, p.handler(current))
	}
}

// handler builds the function that godog calls: a string for each argument, then the doc string.
func (p phrase) handler(current func() *Scenario) any {
	var in []reflect.Type
	for range p.expression.NumSubexp() {
		in = append(in, reflect.TypeFor[string]())
	}
	if p.takesDoc() {
		in = append(in, reflect.TypeFor[*godog.DocString]())
	}
	run := reflect.ValueOf(p.Run)
	signature := reflect.FuncOf(in, []reflect.Type{reflect.TypeFor[error]()}, false)
	return reflect.MakeFunc(signature, func(given []reflect.Value) []reflect.Value {
		arguments := []reflect.Value{reflect.ValueOf(current())}
		for i, value := range given {
			unescape := escapes
			if i+1 == p.expression.SubexpIndex("code") {
				unescape = codeEscapes
			}
			arguments = append(arguments, reflect.ValueOf(convert(value.Interface(), run.Type().In(i+1), unescape)))
		}
		return run.Call(arguments)
	}).Interface()
}

func convert(value any, to reflect.Type, unescape *strings.Replacer) any {
	if doc, ok := value.(*godog.DocString); ok {
		return doc.Content
	}
	text := fmt.Sprint(value)
	if to.Kind() == reflect.Int {
		number, _ := strconv.Atoi(text) // {int} admits only what fits
		return number
	}
	return unescape.Replace(text)
}

// escapes leaves any other backslash alone, for regular expressions and key notation.
var escapes = strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\n`, "\n", `\t`, "\t")

var codeEscapes = strings.NewReplacer(`\"`, `"`, `\\`, `\`)
