package steps

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pivi/harness"
	"pivi/harness/neovim"
	"pivi/harness/piterm"
	"pivi/harness/rpcmode"
	"pivi/harness/wait"
	"pivi/replay"
)

// Options is what steps need to know of a run.
type Options struct {
	// FeatureDir is the folder of the scenario's feature file.
	FeatureDir      string
	UpdateSnapshots bool
}

// Scenario is the state that one scenario's steps share.
type Scenario struct {
	ctx     context.Context
	world   *harness.World
	options Options
	editor  *neovim.Target
	// terminal is nil unless Pi runs there.
	terminal *piterm.Target
	// display gets keys and shows the screen, at size if a step has given one.
	display harness.Target
	size    harness.Size
	// ownPi gets prompts.
	ownPi harness.PiTarget
	// wait is the world's Wait, except in the tests of steps that fail.
	wait func(context.Context, func(context.Context) error) error
	// frames are those of the latest replay.
	frames []replay.Frame
}

// NewScenario returns the state for steps that act on world until ctx ends.
func NewScenario(ctx context.Context, world *harness.World, options Options) *Scenario {
	editor := neovim.In(world)
	return &Scenario{ctx: ctx, world: world, options: options, editor: editor, display: editor, ownPi: rpcmode.In(world), wait: world.Wait}
}

// eventually waits until check passes.
func (s *Scenario) eventually(check func(context.Context) error) error {
	return s.wait(s.ctx, func(ctx context.Context) error {
		gone := s.ownPiHasGone(ctx)
		err := check(ctx)
		if err != nil && gone != nil && !wait.IsFinal(err) {
			return wait.Final(errors.Join(err, gone))
		}
		return err
	})
}

// atRest checks once, when nothing is in flight. It is how a step says "not".
func (s *Scenario) atRest(check func() error) error {
	if err := s.world.Settle(s.ctx); err != nil {
		return err
	}
	return check()
}

func (s *Scenario) readyDisplay() error {
	if err := s.refuseEmptyEditor(); err != nil {
		return err
	}
	return s.display.Ready(s.ctx)
}

// onScreen starts the display's program if need be, and waits until check passes while that still runs.
func (s *Scenario) onScreen(check func() error) error {
	if err := s.readyDisplay(); err != nil {
		return err
	}
	return s.eventually(func(ctx context.Context) error {
		if err := s.display.Ready(ctx); err != nil {
			return err
		}
		return check()
	})
}

// onSettledScreen is onScreen for a check that is made once, when nothing is in flight.
func (s *Scenario) onSettledScreen(check func() error) error {
	if err := s.readyDisplay(); err != nil {
		return err
	}
	if err := errors.Join(s.world.Settle(s.ctx), s.display.Ready(s.ctx)); err != nil {
		return err
	}
	return check()
}

// withEditor starts the editor if need be, and acts on it.
func (s *Scenario) withEditor(act func(*neovim.Editor) error) error {
	editor, err := s.editor.Editor(s.ctx)
	if err != nil {
		return err
	}
	return act(editor)
}

// withFixture uses what findFixture finds.
func (s *Scenario) withFixture(name string, use func(path string) error) error {
	path, err := findFixture(s.options.FeatureDir, name)
	if err != nil {
		return err
	}
	return use(path)
}

// findFixture looks for a file or folder beside the feature, and then in the current folder.
func findFixture(featureDir, name string) (string, error) {
	candidates := []string{filepath.Clean(name)}
	if !filepath.IsAbs(name) {
		candidates = slices.Compact([]string{filepath.Join(featureDir, name), candidates[0]})
	}
	for _, path := range candidates {
		if _, err := os.Stat(path); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%q does not exist: looked for %s", name, strings.Join(candidates, " and "))
}
