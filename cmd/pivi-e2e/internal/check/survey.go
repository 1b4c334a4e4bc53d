package check

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pivi/cmd/pivi-e2e/internal/runner"
	"pivi/harness"
	"pivi/internal/feature"
	"pivi/internal/toolchain"
	"pivi/report"
)

// survey starts one Pi in both places, and prompts it. That it does not start is left to the check's own scenarios.
func (c *Check) survey(ctx context.Context, plan runner.Plan, pi toolchain.Tools) error {
	starts := []draft{
		{file: "start", title: "It starts", place: inRPC, steps: start},
		{file: "start", title: "It starts", place: inTerminal, steps: start},
		{file: "prompt", title: "A prompt", place: inRPC, steps: first},
	}
	folder, err := os.MkdirTemp("", "pivi-survey-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	if plan.Scenarios, err = c.write(folder, starts); err != nil {
		return err
	}
	plan.World.Tools = pi
	release, err := plan.InstallExtensions(ctx, nil, c.Progress)
	defer release()
	if err != nil {
		return cmp.Or(ctx.Err(), fmt.Errorf("could not install what %s needs: %w", c.Sources[0], cmp.Or(errors.Unwrap(err), err)))
	}
	c.pinVersions(plan.World.Tools.Installed)

	var mu sync.Mutex
	empty := false
	plan.Repeat = 1
	plan.KeepIn = ""
	plan.Progress = report.NewConsole(io.Discard)
	plan.Observe = func(ctx context.Context, scenario *feature.Scenario, world *harness.World) {
		ctx, cancel := context.WithTimeout(ctx, world.Config().Timeout)
		defer cancel()
		if state, err := world.Pis().Look(ctx); err == nil {
			mu.Lock()
			defer mu.Unlock()
			if c.draftOf(scenario).file == "prompt" {
				kept := len(world.Model().Requests()) == 0 && len(world.Pis().Unfinished()) == 0
				c.registered.keepsPrompts = c.registered.keepsPrompts || kept
				return
			}
			empty = empty || len(state.Extensions) == 0
			c.registered.add(c.draftOf(scenario).place, state)
		}
	}
	result := runner.Run(ctx, plan)
	if empty {
		return fmt.Errorf("%w in %s: Pi loads none from it", ErrNoExtension, c.Sources[0])
	}
	if len(c.Sources) == 1 && slices.ContainsFunc(result.Violations, func(v report.Violation) bool { return strings.Contains(v.Detail, noFactory) }) {
		return fmt.Errorf("%w in %s: it has no default export that is a function", ErrNoExtension, c.Sources[0])
	}
	for _, violation := range result.Violations {
		if err := c.uninstalled(violation.Detail); err != nil {
			return err
		}
	}
	return ctx.Err()
}

var missingModule = regexp.MustCompile(`Failed to load extension.*Cannot find (?:module|package) '((?:@[^'/]+/)?[^'/]+)`)

// uninstalled explains that a file lacks what its package declares. Only for a folder is that installed.
func (c *Check) uninstalled(failure string) error {
	missing := missingModule.FindStringSubmatch(failure)
	for _, source := range c.Sources {
		if info, err := os.Stat(source.Path); missing == nil || err != nil || info.IsDir() || toolchain.IsTarball(source.Path) {
			continue
		}
		for folder := filepath.Dir(source.Path); folder != filepath.Dir(folder) && !exists(filepath.Join(folder, "node_modules", missing[1])); folder = filepath.Dir(folder) {
			if manifest, _ := ReadManifest(folder); manifest.Dependencies[missing[1]] != "" {
				return fmt.Errorf("the dependency %s is not installed; run `npm install` in %s", missing[1], folder)
			}
		}
	}
	return nil
}

// noFactory is what Pi says of a module that is no extension.
const noFactory = "does not export a valid factory function"

// pinVersions names the version of a package that was installed, so that a feature reproduces its finding later too.
func (c *Check) pinVersions(installed map[toolchain.Source]string) {
	for i, source := range c.Sources {
		var manifest struct{ Version string }
		content, err := os.ReadFile(filepath.Join(installed[source], "package.json"))
		if source.Name != "" && err == nil && json.Unmarshal(content, &manifest) == nil {
			c.Sources[i].Version = manifest.Version
		}
	}
}
