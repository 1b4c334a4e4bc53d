package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"pivi/guards"
	"pivi/harness"
	"pivi/harness/rpcmode"
	"pivi/internal/feature"
	"pivi/report"
	"pivi/steps"
)

// knownAgentTag marks a scenario that needs the sandbox's agent folder, where its steps do not show that.
const knownAgentTag = "@known-agent"

// LeaveOutKnownAgent drops and lists, in a run with the user's own agent folder, the scenarios that need another.
func (p *Plan) LeaveOutKnownAgent(out io.Writer) error {
	if !p.World.UserConfig {
		return nil
	}
	p.Scenarios = slices.DeleteFunc(slices.Clone(p.Scenarios), func(scenario *feature.Scenario) bool {
		needs := slices.Contains(scenario.Tags, knownAgentTag) ||
			slices.ContainsFunc(scenario.Steps, func(step feature.Step) bool { return steps.NeedsKnownAgent(step.Text, step.Doc) })
		if needs {
			say(out, "Left out, as it needs a known agent folder: %s  %s", scenario.Location(), scenario.Name)
		}
		return needs
	})
	if len(p.Scenarios) == 0 {
		return errors.New("every chosen scenario needs a known agent folder; choose others, or drop --user-config")
	}
	return nil
}

// LearnUserCommands asks each Pi, with no plugin, for the user's commands, which its scenarios must then be given too.
func (plans OnPis) LearnUserCommands(ctx context.Context, out io.Writer) error {
	for i := range plans {
		if err := plans[i].learnUserCommands(ctx, out, strings.TrimSpace("Pi "+plans.nameOf(i))); err != nil {
			return err
		}
	}
	return nil
}

func (p *Plan) learnUserCommands(ctx context.Context, out io.Writer, pi string) error {
	if !p.World.UserConfig {
		return nil
	}
	world, err := harness.New(p.World)
	if err != nil {
		return err
	}
	p.userCommands, err = rpcmode.In(world).UserCommands(ctx)
	for _, violation := range guards.Check(world.Close(ctx, harness.Ending{Failed: err != nil})) {
		err = errors.Join(err, fmt.Errorf("the %s guard: %s", violation.Guard, violation.Detail))
	}
	if err != nil {
		return fmt.Errorf("with your configuration %s fails before any scenario; mend that, or drop --user-config: %w", pi, err)
	}
	say(out, "Commands from your %s configuration (%d): %s", pi, len(p.userCommands), strings.Join(p.userCommands, " "))
	return nil
}

func say(out io.Writer, format string, args ...any) {
	_, _ = fmt.Fprintln(out, report.Printable(fmt.Sprintf(format, args...)))
}

func (p *play) checkUserCommands() error {
	if missing := p.world.Pis().MissingCommands(p.userCommands); len(missing) > 0 {
		return fmt.Errorf("these commands of yours did not reach get_commands: %s", strings.Join(missing, " "))
	}
	return nil
}
