package harness

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pivi/internal/pirpc"
)

// Fault is an error that surfaced during a scenario.
type Fault struct {
	// Source says who reported it: Neovim, an extension of Pi's, or the plugin.
	Source string
	Text   string
}

const editorSource = "Neovim showed an error"

// ExpectError waits until Neovim has shown an error that holds text. With no editor, it waits for
// an extension error of Pi's. Errors of either kind that hold text are then no fault.
func (w *World) ExpectError(ctx context.Context, text string) error {
	if w.direct == nil {
		if _, err := w.Editor(ctx); err != nil {
			return err
		}
	}
	return w.Wait(ctx, func(ctx context.Context) error {
		var seen []string
		if w.editor != nil {
			if err := w.editor.helper(ctx, &seen, "errors", "seen"); err != nil {
				return err
			}
		}
		for _, fault := range w.extensionErrors() {
			if w.direct != nil {
				seen = append(seen, fault.Text)
			}
		}
		if !slices.ContainsFunc(seen, func(shown string) bool { return strings.Contains(shown, text) }) {
			return fmt.Errorf("expected an error with %q; the errors so far are %q", text, seen)
		}
		w.expected = append(w.expected, text)
		return nil
	})
}

func (w *World) extensionErrors() []Fault {
	var faults []Fault
	for _, pi := range w.Pis() {
		for _, line := range pi.Records() {
			if !line.ToPi && line.Type == "extension_error" {
				record := pirpc.Parse(line.Line)
				source := fmt.Sprintf("Pi reported an error of the extension %s in %s", record.ExtensionPath, record.Event)
				faults = append(faults, Fault{Source: source, Text: record.Error})
			}
		}
	}
	return faults
}

// unexpected drops the faults that a step asked for. An extension error is also expected when it
// is quoted by an expected error of the editor's.
func (w *World) unexpected(shown []string) []Fault {
	isExpected := func(text string) bool {
		return slices.ContainsFunc(w.expected, func(expected string) bool { return strings.Contains(text, expected) })
	}
	var faults []Fault
	for _, text := range shown {
		if !isExpected(text) {
			faults = append(faults, Fault{Source: editorSource, Text: text})
		}
	}
	for _, fault := range w.extensionErrors() {
		quotes := func(text string) bool {
			return fault.Text != "" && isExpected(text) && strings.Contains(text, fault.Text)
		}
		if !isExpected(fault.Text) && !slices.ContainsFunc(shown, quotes) {
			faults = append(faults, fault)
		}
	}
	return faults
}

// farewell is what the editor knows of a scenario's faults.
type farewell struct {
	errors, failures, pickers []string
}

// leaving takes the farewell that the editor sends as it quits, whoever made it quit.
func (e *Editor) leaving(args []any) {
	list := func(index int) []string { return stringsOf(argument[[]any](args, index)) }
	e.mu.Lock()
	defer e.mu.Unlock()
	e.farewell = &farewell{errors: list(0), failures: list(1), pickers: list(2)}
}

func (e *Editor) lastWords() *farewell {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.farewell
}
