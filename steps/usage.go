package steps

import "pivi/internal/pi/model"

func init() {
	register(aboutScript, []definition{
		{
			`the model's next reply uses {int} input and {int} output tokens`, `the model's next reply uses 1900 input and 20 output tokens`,
			"Gives the next reply in the script its usage, in place of an estimate.",
			func(s *Scenario, input, output int) error {
				return s.world.Model().Use(model.Usage{Input: input, Output: output})
			},
		},
		{
			`the model's next reply uses {int} input, {int} output, {int} cache read and {int} cache write tokens`,
			`the model's next reply uses 10 input, 20 output, 900 cache read and 70 cache write tokens`,
			"The same, with tokens of the cache, which come on top of the input.",
			func(s *Scenario, input, output, read, written int) error {
				return s.world.Model().Use(model.Usage{Input: input, Output: output, CacheRead: read, CacheWrite: written})
			},
		},
	})
}
