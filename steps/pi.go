package steps

func init() {
	register(aboutRunning, []definition{
		{
			`Pi is idle`, `Pi is idle`,
			"Waits until a Pi has started, and nothing is in flight, held or waiting for an answer.",
			func(s *Scenario) error {
				if s.piHasScreen() {
					if err := s.needPi(); err != nil {
						return err
					}
				}
				return s.world.Idle(s.ctx)
			},
		},
		{
			`Pi is settled`, `Pi is settled`,
			"Waits until nothing is in flight. A held reply or an open dialog may remain, and no Pi need have started.",
			func(s *Scenario) error { return s.world.Settle(s.ctx) },
		},
	})
}
