package steps

import (
	"context"

	"pivi/harness/network"
)

func init() {
	register(aboutNetwork, []definition{
		{
			`Pi may reach {string}`, `Pi may reach "localhost:5432"`,
			"The network guard lets the sandbox reach that HOST:PORT from now on, or every port of that HOST.",
			vetted{vetAddress, func(s *Scenario, text string) error {
				address, err := network.ParseAddress(text)
				if err == nil {
					s.world.Network().Allow(address)
				}
				return err
			}},
		},
		{
			`Pi tried to reach {string}`, `Pi tried to reach "api.example.com:443"`,
			"An attempt on that HOST:PORT, or on any port of that HOST, was stopped. Such attempts then do not fail the run.",
			vetted{vetAddress, func(s *Scenario, text string) error {
				address, err := network.ParseAddress(text)
				if err != nil {
					return err
				}
				return s.eventually(func(context.Context) error { return s.world.Network().Expect(address) })
			}},
		},
	})
}

func vetAddress(_ *rehearsal, texts ...string) error {
	_, err := network.ParseAddress(texts[0])
	return err
}
