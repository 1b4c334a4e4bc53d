package steps

import (
	"fmt"
	"slices"
)

func init() {
	register(aboutRequests, []definition{{
		`the model was not offered the tool {words}`, `the model was not offered the tool "write"`,
		"The model was called, and no request lists the tool.",
		func(s *Scenario, tool string) error {
			if _, err := s.awaitRequests(1); err != nil {
				return err
			}
			return s.atRest(func() error {
				for _, request := range s.world.Model().Requests() {
					if slices.Contains(request.Tools, tool) {
						return mismatch(fmt.Sprintf("the tool %q not to be offered", tool), fmt.Sprintf("%q", request.Tools))
					}
				}
				return nil
			})
		},
	}})
}
