package steps

import (
	"context"
	"encoding/json"

	"pivi/internal/pi/settings"
)

func init() {
	register(aboutSetup, []definition{
		{
			`Pi has the settings:`, `Pi has the settings:`,
			"Writes the sandbox's global settings.json. The settings guard takes that as its starting state.",
			func(s *Scenario, content string) error {
				if _, err := settings.Parse(content + "\n"); err != nil {
					return err
				}
				return s.world.Sandbox().Settings.Set(content + "\n")
			},
		},
		{
			`Pi's setting {words} changes to {code}`, `Pi's setting "theme" changes to "light"`,
			"That global setting takes this text or JSON value. The settings guard then lets it pass. A dot leads into an object.",
			func(s *Scenario, name, text string) error {
				values := []any{text}
				var value any
				if json.Unmarshal([]byte(text), &value) == nil && value != nil {
					values = []any{value, text}
				}
				return s.expectSetting(name, values...)
			},
		},
		{
			`Pi's setting {words} is removed`, `Pi's setting "theme" is removed`,
			"That global setting was there, and goes. The settings guard then lets that pass.",
			func(s *Scenario, name string) error { return s.expectSetting(name, nil) },
		},
		{
			`the project is trusted`, `the project is trusted`,
			"Stores that decision as Pi's /trust does, so that Pi loads the project's .pi folder. It comes before Pi starts.",
			func(s *Scenario) error { return s.world.Pis().SetTrust(true) },
		},
		{
			`the project is not trusted`, `the project is not trusted`,
			"Stores the opposite decision, so that nothing asks.",
			func(s *Scenario) error { return s.world.Pis().SetTrust(false) },
		},
	})
}

func (s *Scenario) expectSetting(name string, values ...any) error {
	return s.eventually(func(context.Context) error { return s.world.Sandbox().Settings.ExpectChange(name, values...) })
}
