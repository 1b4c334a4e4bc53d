package steps

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pivi/harness"
	"pivi/harness/neovim"
)

func init() {
	register(aboutEditor, []definition{
		{
			`I go to the line with {string}`, `I go to the line with "apples"`,
			"Presses a number and G, for the first line of the current buffer that holds the text. No fold opens.",
			goToLine,
		},
		{
			`the cursor is on a line with {sought}`, `the cursor is on a line with "apples"`,
			"The cursor's line in the current window holds the text.",
			func(s *Scenario, text string) error {
				return s.expectValue("vim.api.nvim_get_current_line()", func(value luaValue) error {
					return expectContains("the cursor's line", *value.Text, text)
				})
			},
		},
	})
}

func goToLine(s *Scenario, text string) error {
	var index int
	err := s.inEditor(func(ctx context.Context, editor *neovim.Editor) error {
		var lines []string
		if err := editor.Lua(ctx, "return vim.api.nvim_buf_get_lines(0, 0, -1, true)", &lines); err != nil {
			return err
		}
		if index = slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, text) }); index < 0 {
			return mismatch("a line with "+show(text), "no line of "+show(strings.Join(lines, "\n")))
		}
		return nil
	})
	if err != nil {
		return err
	}
	return s.editor.Send(s.ctx, harness.Keys(fmt.Sprintf("%dG", index+1)))
}
