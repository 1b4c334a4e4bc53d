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
	"pivi/harness/piwatch"
	"pivi/internal/feature"
	"pivi/internal/toolchain"
	"pivi/report"
)

// registered is all that the extension has registered, in any Pi.
type registered struct {
	loaded bool
	// keepsPrompts means that a plain prompt does not reach the model, as when the extension wants to be set up first.
	keepsPrompts bool
	// An extension may have some tools and commands in one place alone.
	tools    map[place][]piwatch.Tool
	commands map[place][]string
	// uneven are the commands that one Pi has and another lacks.
	uneven map[place][]string
	// texts are its prompt templates and skills.
	texts, events, shortcuts, flags []string
}

func added[T any](list []T, item T, name func(T) string) []T {
	if slices.ContainsFunc(list, func(other T) bool { return name(other) == name(item) }) {
		return list
	}
	return append(list, item)
}

func union(list []string, more ...string) []string {
	for _, name := range more {
		list = added(list, name, strings.Clone)
	}
	return list
}

func (r *registered) add(at place, state piwatch.State) {
	if !r.loaded {
		r.loaded = true
		r.tools, r.commands, r.uneven = map[place][]piwatch.Tool{}, map[place][]string{}, map[place][]string{}
	}
	// Pi's own have no path.
	for _, tool := range state.Tools {
		if filepath.IsAbs(tool.Source) {
			r.tools[at] = added(r.tools[at], tool, func(tool piwatch.Tool) string { return tool.Name })
		}
	}
	var commands []string
	for _, command := range state.Commands {
		switch {
		case !filepath.IsAbs(command.Source):
		case command.RunsCode:
			commands = append(commands, command.Name)
		default:
			r.texts = union(r.texts, "/"+command.Name)
		}
	}
	earlier, surveyed := r.commands[at]
	r.commands[at] = union(earlier, commands...)
	for _, name := range r.commands[at] {
		if surveyed && slices.Contains(earlier, name) != slices.Contains(commands, name) {
			r.uneven[at] = union(r.uneven[at], name)
		}
	}
	for _, extension := range state.Extensions {
		r.events = union(r.events, extension.Events...)
		r.shortcuts = union(r.shortcuts, extension.Shortcuts...)
		r.flags = union(r.flags, extension.Flags...)
	}
}

func (r registered) String() string {
	var tools []string
	for _, tool := range slices.Concat(r.tools[inRPC], r.tools[inTerminal]) {
		tools = union(tools, tool.Name)
	}
	return fmt.Sprintf("%d command(s), %d tool(s), %d shortcut(s), and handlers of %d event(s)",
		len(union(slices.Clone(r.commands[inRPC]), r.commands[inTerminal]...)), len(tools), len(r.shortcuts), len(r.events))
}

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
