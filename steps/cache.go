package steps

import "pivi/internal/pi/model"

func init() {
	register(aboutRequests, []definition{
		{
			`every request begins with the one before`, `every request begins with the one before`,
			"A provider's cache can serve each request: it has the system prompt, the tools and all messages of its " +
				"session's last, unless a compaction, a move or a switch of model lies between. It fails if no two requests could be compared.",
			func(s *Scenario) error {
				return s.atRest(func() error { return model.CheckPrefixes(s.world.Model().Requests()) })
			},
		},
	})
}
