package first

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"pivi/cmd/pivi-e2e/internal/runner"
	"pivi/harness"
	"pivi/harness/piwatch"
	"pivi/harness/rpcmode"
	"pivi/internal/feature"
	"pivi/report"
)

// rounds is how often a scenario must pass, so that one with a random result is found out.
const rounds = 2

// parse reads a draft as if it were in its file.
func (w Writer) parse(d draft) ([]*feature.Scenario, error) {
	dir, err := os.MkdirTemp("", "pivi-first")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, filepath.Base(w.Feature))
	if err := os.WriteFile(path, []byte("Feature: A draft\n"+d.String()), 0o600); err != nil {
		return nil, err
	}
	suite, err := feature.Load([]string{path})
	if err != nil {
		return nil, err
	}
	suite.Scenarios[0].File.Path = w.Feature
	return suite.Scenarios, nil
}

// install leaves the plan with one scenario, and with all that its extensions need.
func (w *Writer) install(ctx context.Context, d draft) (release func(), err error) {
	if w.Plan.Scenarios, err = w.parse(d); err != nil {
		return func() {}, err
	}
	return w.Plan.InstallExtensions(ctx, nil, w.Progress)
}

// tried runs a draft as a run would, and notes why it did not pass.
func (w Writer) tried(ctx context.Context, d draft) draft {
	plan := w.Plan
	if plan.Scenarios, d.problem = w.parse(d); d.problem != nil {
		return d
	}
	plan.Repeat = rounds
	plan.Jobs = rounds
	plan.Progress = report.NewConsole(io.Discard)
	switch result := runner.Run(ctx, plan); {
	case result.Verdict == report.Pass:
	case len(result.Failed()) > 0 && result.Failed()[0].Error != "":
		d.problem = errors.New(result.Failed()[0].Error)
	case len(result.Violations) > 0:
		d.problem = fmt.Errorf("the %s guard: %s", result.Violations[0].Guard, result.Violations[0].Detail)
	default:
		d.problem = errors.New("it did not run")
	}
	return d
}

// withPi starts a Pi with the extensions in a world of its own, whose guards are not asked.
func (w Writer) withPi(ctx context.Context, use func(*harness.World) error) error {
	world, err := harness.New(w.Plan.World)
	if err != nil {
		return err
	}
	defer world.Close(ctx, harness.Ending{Failed: true})
	for _, source := range w.Plan.Phrases.Extensions(w.Plan.Scenarios[0], w.Plan.World.Tools) {
		if err := world.Pis().Extensions.Add(source.Path); err != nil {
			return err
		}
	}
	pi := rpcmode.In(world)
	if err := pi.Ready(ctx); err != nil {
		return err
	}
	// The first call started it, and this one tells of its end.
	if err := pi.Ready(ctx); err != nil {
		return err
	}
	return use(world)
}

func (w Writer) look(ctx context.Context) (state piwatch.State, err error) {
	err = w.withPi(ctx, func(world *harness.World) error {
		return world.Wait(ctx, func(ctx context.Context) (err error) {
			if err := rpcmode.In(world).Ready(ctx); err != nil {
				return err
			}
			state, err = world.Pis().Look(ctx)
			return err
		})
	})
	return state, err
}

// resultOf has the model call a tool.
func (w Writer) resultOf(ctx context.Context, tool, arguments string) (text string, err error) {
	err = w.withPi(ctx, func(world *harness.World) error {
		if err := errors.Join(
			world.Model().Add(harness.Reply{Calls: []harness.Call{{Tool: tool, Arguments: arguments}}}),
			world.Model().Add(harness.Reply{Text: "Done."}),
			rpcmode.In(world).Send(ctx, harness.Prompt("Use the tool")),
			world.Settle(ctx),
		); err != nil {
			return err
		}
		for _, result := range world.Pis().Calls.Results() {
			if result.Tool == tool {
				if text = result.Text; result.Failed {
					return fmt.Errorf("with these arguments it fails: %s", world.Sandbox().Mask(text))
				}
				return nil
			}
		}
		if open := world.Pickers().Open(); len(open) > 0 {
			return fmt.Errorf("it waits for an answer to %v", open[0].Picker)
		}
		return errors.New("the call had no result")
	})
	return text, err
}
