package piwatch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"pivi/internal/proc/procs"
)

// State is a Pi's session at one moment. node/look.ts makes it. Its texts may have colours.
type State struct {
	Statuses, Widgets []string
	// Undrawn has the keys of widgets that are components, in a mode that draws none.
	Undrawn           []string
	Title, EditorText string
	// Model is PROVIDER/ID.
	Model, Thinking string
	// Name is the session's.
	Name     string
	Tools    []Tool
	Commands []Command
	// Extensions are the scenario's, without Pi's own and the harness's.
	Extensions []Extension
	// Entries are those of the current branch, and Messages those that make the model's context.
	Entries  []StoredEntry
	Messages []Message
}

// Tool is a registered tool. Source is the path of its extension, or a name in angle brackets for one of Pi's own.
type Tool struct {
	Name, Source string
	Active       bool
	// Destructive is the tool's own hint.
	Destructive bool
	// Parameters is a JSON schema.
	Parameters json.RawMessage
}

// Command is one of an extension's, a prompt template or a skill. Source is its file.
type Command struct {
	Name, Source string
	// RunsCode is true for an extension's.
	RunsCode bool
}

// Extension is one that has loaded, with the events that it handles, and its keys and flags.
type Extension struct {
	Path                     string
	Events, Shortcuts, Flags []string
}

// StoredEntry has the extension's own type, or else Pi's. Plain is the texts in JSON, one to a line.
type StoredEntry struct{ Type, JSON, Plain string }

// Message has the extension's own type, or else its role, as its Kind. Plain is the texts in its calls' arguments.
type Message struct{ Kind, Text, Plain string }

// current is the newest Pi that is alive and no subagent.
func (w *Watcher) current() (*Link, error) {
	all := w.Ends.processes()
	for _, pi := range slices.Backward(all) {
		if pi.subagent || !procs.Alive(pi.pid) {
			continue
		}
		if link := w.LinkOf(pi.pid); link != nil {
			return link, nil
		}
		return nil, errors.New("a Pi is starting")
	}
	if len(all) == 0 {
		return nil, errors.New("no Pi has been started")
	}
	return nil, fmt.Errorf("no Pi is running: %s", w.Ends.Describe(all[len(all)-1].pid))
}

// Look asks the newest Pi that is alive and no subagent. It does not wait for one to start.
func (w *Watcher) Look(ctx context.Context) (state State, err error) {
	link, err := w.current()
	if err != nil {
		return state, err
	}
	err = link.Ask(ctx, "look", nil, &state)
	state.Extensions = slices.DeleteFunc(state.Extensions, func(each Extension) bool {
		return !filepath.IsAbs(each.Path) || slices.Contains(w.Extensions.own, each.Path)
	})
	return state, err
}
