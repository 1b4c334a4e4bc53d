package steps

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"pivi/harness/piwatch"
)

func init() {
	for _, each := range []statePair{
		shownPart("status", "2 tasks", "One of the texts that `setStatus` has put in the footer",
			func(state piwatch.State) []string { return state.Statuses }),
		widgets(),
		shownPart("title", "Busy", "The title that Pi has given its terminal or its client",
			func(state piwatch.State) []string { return []string{state.Title} }),
		shownPart("editor", "A draft", "The draft in Pi's terminal, or elsewhere the last one that an extension set,",
			func(state piwatch.State) []string { return []string{state.EditorText} }),
		{
			pattern: `Pi has the command {words}`, negated: `Pi does not have the command {words}`, examples: []string{"plan"},
			description: "An extension's command, a prompt template or a skill has that name, with or without its slash.",
			check:       hasCommand,
		},
		{
			pattern: `Pi has the active tool {words}`, negated: `Pi does not have the active tool {words}`, examples: []string{"write"},
			description: "The tool is among the active ones.",
			check:       hasActiveTool,
		},
		{
			pattern: `Pi's model is {words}`, negated: `Pi's model is not {words}`, examples: []string{"two"},
			description: "The session has that model. The provider's name may be left out.",
			check:       hasModel,
		},
		{
			pattern: `Pi's thinking level is {words}`, negated: `Pi's thinking level is not {words}`, examples: []string{"high"},
			description: "The session has that level.",
			vet:         vetThinkingLevel,
			check: func(state piwatch.State, texts []string) (bool, string) {
				return strings.EqualFold(state.Thinking, texts[0]), show(state.Thinking)
			},
		},
		{
			pattern: `Pi's session is named {words}`, negated: `Pi's session is not named {words}`, examples: []string{"Tides"},
			description: "The session has exactly that name.",
			check: func(state piwatch.State, texts []string) (bool, string) {
				return state.Name == texts[0], show(state.Name)
			},
		},
		{
			pattern: `Pi has the entry {words} with {string}`, negated: `Pi does not have the entry {words} with {string}`,
			examples: []string{"todos", "milk"},
			description: "The current branch has a stored entry of that type, an extension's or Pi's own. Its data holds the second text, " +
				"which may be empty, plainly or as JSON with no spaces.",
			check: hasEntry,
		},
		{
			pattern: `Pi has the message {words} with {string}`, negated: `Pi does not have the message {words} with {string}`,
			examples: []string{"user", "Hi"},
			description: "The conversation, as it stands after any compaction, has a message of that role or custom type. " +
				"It holds the second text, which may be empty.",
			check: hasMessage,
		},
	} {
		register(aboutEffects, each.definitions())
	}
}

func shownPart(name, example, subject string, texts func(piwatch.State) []string) statePair {
	return statePair{
		pattern: `Pi's ` + name + ` shows {words}`, negated: `Pi's ` + name + ` does not show {words}`, examples: []string{example},
		description: subject + " holds the text.",
		fleeting:    true,
		check: func(state piwatch.State, sought []string) (bool, string) {
			shown := ansi.Strip(strings.Join(texts(state), "\n"))
			return strings.Contains(shown, sought[0]), show(shown)
		},
	}
}

func widgets() statePair {
	pair := shownPart("widget", "Buy milk", "One of the widgets", func(state piwatch.State) []string { return state.Widgets })
	// A component wraps and pads its lines.
	pair.check = func(state piwatch.State, sought []string) (bool, string) {
		shown := ansi.Strip(strings.Join(state.Widgets, "\n"))
		return strings.Contains(shown, sought[0]) || strings.Contains(strings.Join(strings.Fields(shown), " "), sought[0]), show(shown)
	}
	pair.blind = func(state piwatch.State) error {
		if len(state.Undrawn) > 0 {
			return fmt.Errorf("the widget %q is a component, which this mode does not draw: put %q first", state.Undrawn[0], inTerminal)
		}
		return nil
	}
	return pair
}

func hasCommand(state piwatch.State, texts []string) (bool, string) {
	var names []string
	for _, command := range state.Commands {
		names = append(names, command.Name)
	}
	return slices.Contains(names, strings.TrimPrefix(texts[0], "/")), fmt.Sprintf("the commands %q", names)
}

func hasActiveTool(state piwatch.State, texts []string) (bool, string) {
	var names []string
	for _, tool := range state.Tools {
		if tool.Active {
			names = append(names, tool.Name)
		}
	}
	return slices.Contains(names, texts[0]), fmt.Sprintf("the active tools %q", names)
}

func hasModel(state piwatch.State, texts []string) (bool, string) {
	_, id, _ := strings.Cut(state.Model, "/")
	return strings.EqualFold(state.Model, texts[0]) || strings.EqualFold(id, texts[0]), show(state.Model)
}

func hasEntry(state piwatch.State, texts []string) (fits bool, seen string) {
	var lines []string
	for _, entry := range state.Entries {
		if strings.EqualFold(entry.Type, texts[0]) {
			fits = fits || strings.Contains(entry.JSON, texts[1]) || strings.Contains(entry.Plain, texts[1])
			lines = append(lines, entry.Type+" "+entry.JSON)
		} else if !slices.Contains(lines, entry.Type) {
			lines = append(lines, entry.Type)
		}
	}
	return fits, "the entries " + show(strings.Join(lines, "\n"))
}

func hasMessage(state piwatch.State, texts []string) (fits bool, seen string) {
	var lines []string
	for _, message := range state.Messages {
		fits = fits || (strings.EqualFold(message.Kind, texts[0]) && strings.Contains(message.Text+"\x00"+message.Plain, texts[1]))
		lines = append(lines, message.Kind+": "+message.Text)
	}
	return fits, "the messages " + show(strings.Join(lines, "\n"))
}

var thinkingLevels = []string{"off", "minimal", "low", "medium", "high", "xhigh", "max"}

func vetThinkingLevel(_ *rehearsal, texts ...string) error {
	if !slices.Contains(thinkingLevels, strings.ToLower(texts[0])) {
		return fmt.Errorf("%q is no thinking level: choose one of %s", texts[0], strings.Join(thinkingLevels, ", "))
	}
	return nil
}
