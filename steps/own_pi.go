package steps

import (
	"context"
	"errors"
	"strings"

	"pivi/harness"
	"pivi/harness/piterm"
	"pivi/harness/wait"
	"pivi/steps/inpivi"
)

// The facts that these steps note for later ones.
const (
	inTerminal = "Pi runs in its terminal"
	inPivi     = "Pi runs in pivi"
	ownPiUsed  = "the scenario has a Pi of its own"
)

func init() {
	register(aboutRunning, []definition{
		{
			inTerminal, inTerminal,
			"From now on prompts, keys, the screen, snapshots and the size are those of the real `pi` in a pseudo-terminal. " +
				"It starts when a step first needs it.",
			vetted{vetPlace(inTerminal), runInTerminal},
		},
		{
			inPivi, inPivi,
			"From now on the scenario's own Pi is the one that `:Pi` starts in Neovim, which needs pivi on its runtime path. " +
				"It starts when a step first needs it.",
			vetted{vetPlace(inPivi), runInPivi},
		},
		{
			`Pi starts`, `Pi starts`,
			"Starts the scenario's own Pi, in RPC mode, in its terminal or in pivi, and waits until it is up or asks something.",
			vetted{usesOwnPi, startOwnPi},
		},
		{
			`Pi is prompted with {string}`, `Pi is prompted with "Hi"`,
			"Sends a prompt or a /command to the scenario's own Pi, and starts that if need be. In the terminal and in pivi it takes the place of any draft.",
			vetted{vetPrompt, promptPi},
		},
		{
			`Pi is prompted with:`, `Pi is prompted with:`,
			"The same, with several lines.",
			vetted{vetPrompt, promptPi},
		},
		{
			`Pi runs the user's command {words}`, `Pi runs the user's command "ls"`,
			`Has the scenario's own Pi run a shell command, as after a "!" in its terminal, and waits for its end.`,
			vetted{vetPrompt, runUsersCommand},
		},
		{
			`Pi quits`, `Pi quits`,
			"Ends the scenario's own Pi in an orderly way, and waits for that.",
			func(s *Scenario) error { return s.withStartedPi(func() error { return s.ownPi.Quit(s.ctx) }) },
		},
		{
			`Pi is restarted`, `Pi is restarted`,
			"Quits the scenario's own Pi, unless it has ended, and starts another that goes on in the same session.",
			func(s *Scenario) error { return s.withStartedPi(func() error { return s.ownPi.Restart(s.ctx) }) },
		},
	})
}

func vetPlace(place string) func(*rehearsal, ...string) error {
	return func(r *rehearsal, _ ...string) error {
		switch {
		case r.facts[place]:
		case r.facts[inTerminal] || r.facts[inPivi]:
			return errors.New("an earlier step has put Pi in another place, and a scenario has only one")
		case r.facts[ownPiUsed]:
			return errPlaceTooLate
		}
		r.facts[place] = true
		return nil
	}
}

var errPlaceTooLate = errors.New("an earlier step has started Pi in RPC mode: put this step before it")

func usesOwnPi(r *rehearsal, _ ...string) error {
	r.facts[ownPiUsed] = true
	return nil
}

func vetPrompt(r *rehearsal, texts ...string) error {
	r.facts[ownPiUsed] = true
	switch {
	case r.facts[inPivi] && strings.TrimSpace(texts[0]) == "":
		return errors.New("pivi sends no empty prompt")
	case !r.facts[inTerminal]:
		return nil
	case strings.TrimSpace(texts[0]) == "":
		return errors.New("in its terminal Pi sends no empty prompt")
	}
	return piterm.CheckPrompt(texts[0])
}

func runInTerminal(s *Scenario) error {
	if s.terminal != nil {
		return nil
	}
	if s.ownPi.Started() {
		return errPlaceTooLate
	}
	s.terminal = piterm.In(s.world)
	s.ownPi = s.terminal
	s.display = s.terminal
	if s.size != (harness.Size{}) {
		return s.terminal.Send(s.ctx, s.size)
	}
	return nil
}

func runInPivi(s *Scenario) error {
	if s.piHasScreen() {
		return nil
	}
	if s.ownPi.Started() {
		return errPlaceTooLate
	}
	s.ownPi = inpivi.In(s.world)
	s.display = s.ownPi
	return nil
}

// piHasScreen reports whether the scenario's own Pi runs in its terminal or in pivi.
func (s *Scenario) piHasScreen() bool { return s.display == s.ownPi }

func promptPi(s *Scenario, text string) error {
	return s.world.Pis().Prompting(s.ctx, func() error { return s.ownPi.Send(s.ctx, harness.Prompt(text)) })
}

func runUsersCommand(s *Scenario, command string) error {
	if err := s.ownPi.Send(s.ctx, harness.Shell(command)); err != nil {
		return err
	}
	return s.world.Settle(s.ctx)
}

// startOwnPi leaves a Pi that ends as it starts to the exit guard, so that a later step can expect that.
func startOwnPi(s *Scenario) error {
	if s.ownPi.Started() {
		return errors.New(`an earlier step has started Pi; "Pi is restarted" starts it again`)
	}
	if err := s.ownPi.Ready(s.ctx); !wait.IsFinal(err) {
		return err
	}
	return nil
}

// needPi starts the scenario's own Pi, unless there is one to look at, or an editor to start one.
func (s *Scenario) needPi() error {
	if s.ownPi.Started() || (!s.piHasScreen() && (s.editor.Started() || s.world.Pis().AnyStarted())) {
		return nil
	}
	return startOwnPi(s)
}

// ownPiHasGone is nil unless the scenario's own Pi has ended and nothing else runs, so that nothing more can happen.
func (s *Scenario) ownPiHasGone(ctx context.Context) error {
	if !s.ownPi.Started() || len(s.world.Pis().Alive()) > 0 || s.world.AtRest(ctx, wait.Paused) != nil {
		return nil
	}
	if running, err := s.world.Sandbox().Programs.List(); err != nil || len(running) > 0 {
		return nil //nolint:nilerr // The leak guard reports a list that cannot be had.
	}
	return s.ownPi.Ready(ctx)
}

// refuseEmptyEditor keeps a step that is meant for Pi's terminal from starting a Neovim that has nothing to do with Pi.
func (s *Scenario) refuseEmptyEditor() error {
	config := s.world.Config()
	if s.terminal == nil && s.ownPi.Started() && !s.editor.Started() && len(config.Plugins) == 0 && config.Init == "" {
		return errors.New(`a Pi in RPC mode has no screen and no keys: put "` + inTerminal + `" before its start`)
	}
	return nil
}

func (s *Scenario) withStartedPi(act func() error) error {
	if err := s.needPi(); err != nil {
		return err
	}
	if !s.ownPi.Started() {
		return errors.New(`only the editor can end a Pi of its own: use its commands, or "the editor is restarted"`)
	}
	return act()
}
