package steps

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/charmbracelet/x/ansi"

	"pivi/harness"
	"pivi/harness/piwatch"
	"pivi/internal/pi/model"
)

// object is a part of a value that is read. npm/src/sandbox/values.ts has their types.
type object = map[string]any

// programPhrases are of no use in a feature: all but one hand a value back, once nothing is in flight.
func (d *Dictation) programPhrases() (own []*phrase) {
	reads := func(when func(*Scenario, func() error) error, read func(*Scenario) (any, error)) func(*Scenario) error {
		return func(s *Scenario) error {
			return when(s, func() (err error) { d.value, err = read(s); return err })
		}
	}
	for _, each := range []definition{
		{Pattern: `a file {string} containing exactly:`, Run: func(s *Scenario, path, text string) error {
			return s.world.Sandbox().WriteFile(path, []byte(text))
		}},
		{Pattern: `the test reads the file {sought}`, Run: func(s *Scenario, path string) error {
			return reads((*Scenario).atRest, func(s *Scenario) (any, error) { return readFile(s, path) })(s)
		}},
		{Pattern: `the test reads the model's requests`, Run: reads((*Scenario).atRest, readRequests)},
		{Pattern: `the test reads the tools' results`, Run: reads((*Scenario).atRest, readResults)},
		{Pattern: `the test reads the open dialogs`, Run: reads((*Scenario).atRest, readDialogs)},
		{Pattern: `the test reads Pi's notices`, Run: reads((*Scenario).withSettledPi, readNotices)},
		{Pattern: `the test reads Pi's state`, Run: reads((*Scenario).withSettledPi, readState)},
	} {
		own = append(own, compile("", each))
	}
	// Its subject says that it may start the editor.
	return append(own, compile(aboutScreen, definition{
		Pattern: `the test reads the screen`,
		Run:     reads((*Scenario).onSettledScreen, func(s *Scenario) (any, error) { return s.display.Screen().Text(), nil }),
	}))
}

// listOf never gives nil, which JSON would have as null.
func listOf[T, V any](items []T, convert func(T) V) []V {
	list := make([]V, len(items))
	for i, item := range items {
		list[i] = convert(item)
	}
	return list
}

func readFile(s *Scenario, path string) (any, error) {
	content, err := s.world.Sandbox().ReadFile(path)
	if err != nil {
		return nil, mismatch(fmt.Sprintf("a file %q", path), err.Error())
	}
	return string(content), nil
}

func readRequests(s *Scenario) (any, error) {
	return listOf(s.world.Model().Requests(), func(r model.Request) object {
		return object{
			"model": r.Model, "system": r.System, "prompt": r.Prompt, "tools": append([]string{}, r.Tools...),
			"messages": listOf(r.Messages, func(m model.Message) object { return object{"role": m.Role, "text": m.Text} }),
		}
	}), nil
}

func readResults(s *Scenario) (any, error) {
	return listOf(s.world.Pis().Calls.Results(), func(r piwatch.ToolResult) object {
		return object{"tool": r.Tool, "text": r.Text, "failed": r.Failed}
	}), nil
}

func readDialogs(s *Scenario) (any, error) {
	return listOf(s.world.Pickers().Open(), func(p *harness.OpenPicker) object {
		return object{"title": p.Title, "items": append([]string{}, p.Items...)}
	}), nil
}

func readNotices(s *Scenario) (any, error) {
	return listOf(s.world.Pis().Notices(), func(n piwatch.Notice) object { return object{"level": n.Level, "text": n.Text} }), nil
}

func readState(s *Scenario) (any, error) {
	ctx, cancel := context.WithTimeout(s.ctx, s.world.Config().Timeout)
	defer cancel()
	state, err := s.world.Pis().Look(ctx)
	return object{
		"statuses": listOf(state.Statuses, ansi.Strip), "widgets": listOf(state.Widgets, ansi.Strip),
		"title": ansi.Strip(state.Title), "editorText": ansi.Strip(state.EditorText),
		"model": state.Model, "thinkingLevel": state.Thinking, "sessionName": state.Name,
		"commands": listOf(state.Commands, func(c piwatch.Command) string { return c.Name }),
		"tools": listOf(state.Tools, func(t piwatch.Tool) object {
			return object{"name": t.Name, "active": t.Active, "parameters": t.Parameters}
		}),
		"entries": listOf(state.Entries, func(e piwatch.StoredEntry) object {
			if e.JSON == "" {
				return object{"type": e.Type}
			}
			return object{"type": e.Type, "data": json.RawMessage(e.JSON)}
		}),
		"messages": listOf(state.Messages, func(m piwatch.Message) object { return object{"type": m.Kind, "text": m.Text} }),
	}, err
}
