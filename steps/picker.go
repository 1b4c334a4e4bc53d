package steps

import (
	"slices"
	"strings"
)

func init() {
	register(aboutPickers, []definition{
		{
			`I choose {string} in the picker`, `I choose "two" in the picker`,
			"Picks the item of vim.ui.select that is, or else holds, the text.",
			func(s *Scenario, item string) error { return s.world.Pickers().Choose(s.ctx, item) },
		},
		{
			`I cancel the picker`, `I cancel the picker`,
			"Closes a picker or dialog with no answer.",
			func(s *Scenario) error { return s.world.Pickers().Cancel(s.ctx) },
		},
		{
			`I answer the dialog {string} with {string}`, `I answer the dialog "Name" with "Kestrel"`,
			"Answers the dialog whose title holds the first text. If it has items, the answer picks one.",
			func(s *Scenario, title, text string) error { return s.world.Pickers().Answer(s.ctx, title, text) },
		},
		{
			`the picker offers {sought}`, `the picker offers "two"`,
			"An item of the open picker holds the text.",
			func(s *Scenario, text string) error {
				picker, err := s.world.Pickers().Await(s.ctx)
				if err != nil {
					return err
				}
				if slices.ContainsFunc(picker.Items, func(item string) bool { return strings.Contains(item, text) }) {
					return nil
				}
				return mismatch("an item of the picker to contain "+show(text), show(strings.Join(picker.Items, "\n")))
			},
		},
		{
			`the picker offers exactly:`, `the picker offers exactly:`,
			"The open picker's items are these lines, in this order.",
			func(s *Scenario, items string) error {
				picker, err := s.world.Pickers().Await(s.ctx)
				if err != nil {
					return err
				}
				return expectEqual("the picker's items", strings.Join(picker.Items, "\n"), items)
			},
		},
	})
}
