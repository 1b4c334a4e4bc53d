package steps

import (
	"context"
	_ "embed"
	"errors"
	"regexp"
	"strings"

	"pivi/harness/neovim"
	"pivi/harness/wait"
)

//go:embed lua/evaluate.lua
var evaluateLua string

func init() {
	register(aboutEditor, []definition{
		{
			`I run Lua:`, `I run Lua:`,
			"Runs a chunk in the editor. An error fails the step.",
			func(s *Scenario, chunk string) error {
				return s.withEditor(func(editor *neovim.Editor) error { return editor.Perform(s.ctx, chunk) })
			},
		},
		{
			`the Lua expression {code} is true`, `the Lua expression "vim.bo.modified" is true`,
			"The value is exactly true: 0, 1 and strings are not.",
			func(s *Scenario, expression string) error {
				return s.expectValue(expression, func(value luaValue) error {
					if value.IsTrue {
						return nil
					}
					return mismatch(expression+" to be true", value.Inspected)
				})
			},
		},
		{
			`the Lua expression {code} equals:`, `the Lua expression "vim.fn.getreg('a')" equals:`,
			"A string is exactly the text. Any other value is compared as vim.inspect writes it, on one line or several.",
			func(s *Scenario, expression, text string) error {
				return s.expectValue(expression, func(value luaValue) error {
					if value.Text != nil {
						return expectEqual(expression, *value.Text, text)
					}
					return expectEqual(expression, value.Inspected, strings.TrimSpace(lineBreak.ReplaceAllString(text, " ")))
				})
			},
		},
	})
}

var lineBreak = regexp.MustCompile(`\s*\n\s*`)

type luaValue struct {
	SyntaxError string  `msgpack:"syntax_error"`
	IsTrue      bool    `msgpack:"is_true"`
	Inspected   string  `msgpack:"inspected"`
	Text        *string `msgpack:"text"`
}

// expectValue waits through an expression that throws, since what it reads may be on its way.
func (s *Scenario) expectValue(expression string, check func(luaValue) error) error {
	return s.inEditor(func(ctx context.Context, editor *neovim.Editor) error {
		var value luaValue
		if err := editor.Lua(ctx, evaluateLua, &value, expression); err != nil {
			return err
		}
		if value.SyntaxError != "" {
			return wait.Final(errors.New("this is not a Lua expression: " + value.SyntaxError))
		}
		return check(value)
	})
}
