package check

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"pivi/cmd/pivi-e2e/internal/sample"
	"pivi/harness/piwatch"
	"pivi/internal/feature"
	"pivi/internal/term/keys"
)

const (
	// maxCalls of one tool fit into a scenario's deadline, even if each waits until it is aborted.
	maxCalls = 8
	// maxSubjects is how many commands, tools and shortcuts are tried in one place, of each.
	maxSubjects = 200
)

var (
	// harmful are the words for an effect that the sandbox would not contain.
	harmful   = regexp.MustCompile(`(?i)(^|[^a-z])(kill(all)?|terminate|reboot|poweroff|deploy|publish|destroy|wipe|purge|prune|uninstall|pay)($|[^a-z])`)
	wordStart = regexp.MustCompile(`([a-z])([A-Z])`)
)

func soundsHarmful(text string) bool {
	return harmful.MatchString(wordStart.ReplaceAllString(text, "$1 $2"))
}

// allDrafts also notes what gets no scenario.
func (c *Check) allDrafts() []draft {
	drafts, uncaused := occasionDrafts(c.registered.events)
	drafts = slices.Concat(loadDrafts(), lifeDrafts(), drafts)
	left := omissions{}
	for _, at := range []place{inRPC, inTerminal} {
		for _, name := range capped(c.registered.commands[at], "commands", left) {
			drafts = append(drafts, c.commandDraft(name, at, left)...)
		}
		for _, tool := range capped(c.registered.tools[at], "tools", left) {
			drafts = append(drafts, c.toolDraft(tool, at, left)...)
		}
	}
	for _, key := range capped(c.registered.shortcuts, "shortcuts", left) {
		drafts = append(drafts, shortcutDraft(key, left)...)
	}
	left["handlers of events that no scenario causes"] = uncaused
	left["flags"] = c.registered.flags
	left["prompt templates and skills"] = c.registered.texts
	c.omitted = left.lines()
	if c.registered.keepsPrompts {
		c.omitted = append(c.omitted, "tools, an abort and all else that needs the model's reply, as a prompt did not reach the model")
		drafts = slices.DeleteFunc(drafts, draft.needsReply)
	}
	return drafts
}

// omissions has names, by the reason for which they are not tried.
type omissions map[string][]string

const (
	asHarmful    = "what may do harm outside the sandbox, by its name or its own hint (--risky tries it)"
	asUnwritable = "names that a step cannot hold"
)

func (o omissions) add(reason, name string) []draft {
	o[reason] = append(o[reason], name)
	return nil
}

func (o omissions) lines() (lines []string) {
	for reason, names := range o {
		if len(names) > 0 {
			lines = append(lines, reason+": "+listed(names))
		}
	}
	slices.Sort(lines)
	return lines
}

func capped[T any](all []T, kind string, left omissions) []T {
	if len(all) > maxSubjects {
		left.add(fmt.Sprintf("what comes after the first %d of a kind", maxSubjects), kind)
	}
	return all[:min(len(all), maxSubjects)]
}

func isWritable(name string) bool {
	return name != "" && len(name) <= 200 && !strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsGraphic(r) || unicode.IsSpace(r) })
}

// twice acts in an empty session and a wide terminal, and again with a history and a narrow one.
func twice(at place, action string) []string {
	return slices.Concat([]string{action, idle}, first, []string{narrow, action, idle}, ending(at, -1))
}

func (c *Check) commandDraft(name string, at place, left omissions) []draft {
	switch {
	case !isWritable(name):
		return left.add(asUnwritable, fmt.Sprintf("%.40q", name))
	case soundsHarmful(name) && !c.Risky:
		return left.add(asHarmful, "/"+name)
	}
	has := []string{"Pi has the command " + feature.Quote(name)}
	if slices.Contains(c.registered.uneven[at], name) {
		// A Pi that lacks it takes it for a prompt.
		has = nil
	}
	return []draft{{
		file: "command-" + name, title: "The command /" + name, place: at, subject: "/" + name,
		steps: slices.Concat(start, has, twice(at, "Pi is prompted with "+feature.Quote("/"+name))),
	}}
}

func shortcutDraft(key string, left omissions) []draft {
	notation, err := keys.NeovimNotation(key)
	if err != nil {
		return left.add("shortcuts that a terminal cannot send", fmt.Sprintf("%.40q", key))
	}
	return []draft{{
		file: "shortcut-" + key, title: "The shortcut " + key, place: inTerminal, subject: key,
		steps: slices.Concat(start, twice(inTerminal, "I press "+feature.Quote(notation))),
	}}
}

func (c *Check) toolDraft(tool piwatch.Tool, at place, left omissions) []draft {
	calls, err := sample.Calls(tool.Parameters)
	switch {
	case !isWritable(tool.Name):
		return left.add(asUnwritable, fmt.Sprintf("%.40q", tool.Name))
	case !tool.Active:
		return left.add("tools that the model is not offered at the start", tool.Name)
	case err != nil:
		return left.add("tools for which no arguments could be made", fmt.Sprintf("%s (%v)", tool.Name, err))
	case (soundsHarmful(tool.Name) || tool.Destructive) && !c.Risky:
		return left.add(asHarmful, tool.Name)
	}
	if !c.Risky && slices.ContainsFunc(calls, soundsHarmful) {
		calls = slices.DeleteFunc(calls, soundsHarmful)
		left.add(asHarmful, "some arguments of "+tool.Name)
	}
	if len(calls) > maxCalls {
		left.add(fmt.Sprintf("more than %d calls of a tool, one for each of its choices", maxCalls), tool.Name)
	}
	steps := slices.Clone(start)
	for i, arguments := range calls[:min(len(calls), maxCalls)] {
		ask := feature.Quote(fmt.Sprintf("Make call %d.", i+1))
		steps = append(steps, "the model calls "+feature.Quote(tool.Name)+" when sent "+ask+" with:\n"+arguments,
			"Pi is prompted with "+ask, "Pi is idle, if need be after an abort")
	}
	if at == inTerminal {
		// The results are drawn expanded, in less room, and then from the stored session.
		steps = append(steps, `I press "<C-o>"`, idle, narrow, idle, "Pi is restarted", idle)
	}
	return []draft{{
		file: "tool-" + tool.Name, title: "The tool " + tool.Name, place: at, subject: tool.Name, tool: tool.Name,
		steps: append(steps, ending(at, -1)...),
	}}
}
