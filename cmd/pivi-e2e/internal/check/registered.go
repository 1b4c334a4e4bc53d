package check

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"pivi/harness/piwatch"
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
