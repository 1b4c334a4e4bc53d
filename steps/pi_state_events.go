package steps

import (
	"context"
	"fmt"
	"strings"

	"pivi/internal/pi/model"
)

func init() {
	register(aboutEffects, []definition{
		{
			`an extension emitted {words} with {string}`, `an extension emitted "job:done" with "\"id\":7"`,
			"An event of that name has gone over `pi.events`. Its data holds the second text, which may be empty, plainly or as JSON with no spaces.",
			func(s *Scenario, channel, text string) error {
				return s.withPi(func(context.Context) error { return s.expectEvent(channel, text, true) })
			},
		},
		{
			`no extension emitted {words} with {string}`, `no extension emitted "job:done" with ""`,
			"The opposite.",
			func(s *Scenario, channel, text string) error {
				return s.withSettledPi(func() error { return s.expectEvent(channel, text, false) })
			},
		},
	})
}

func (s *Scenario) expectEvent(channel, text string, wanted bool) error {
	var lines []string
	found := false
	for _, event := range s.world.Pis().Events() {
		lines = append(lines, event.Channel+" "+event.Data)
		found = found || event.Channel == channel && (strings.Contains(event.Data, text) || strings.Contains(model.Plainly(event.Data), text))
	}
	expected := "an"
	if found == wanted {
		return nil
	} else if found {
		expected = "no"
	}
	return mismatch(fmt.Sprintf("%s event %q with %s", expected, channel, show(text)), "the events "+show(strings.Join(lines, "\n")))
}
