package steps

import "pivi/internal/pi/model"

func init() {
	register(aboutScript, []definition{{
		`the model takes {string} from the result of {words} with {string}`, `the model takes "id" from the result of "todo" with "#(\d+)"`,
		"Later replies can have `{{id}}` in their text and arguments: the group of a Go regular expression, in the tool's newest result.",
		vetted{
			func(_ *rehearsal, texts ...string) error {
				_, err := model.NewValue(texts[0], texts[1], texts[2])
				return err
			},
			func(s *Scenario, name, tool, pattern string) error {
				value, err := model.NewValue(name, tool, pattern)
				if err == nil {
					s.world.Model().Name(value)
				}
				return err
			},
		},
	}})
}
