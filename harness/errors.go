package harness

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Fault is something that went wrong during a scenario.
type Fault struct {
	// Source says who reported it, or what it befell.
	Source string
	Text   string
	// At is the zero time where that is not known.
	At time.Time
}

func (f Fault) String() string { return f.Source + ": " + f.Text }

const (
	editorSource = "Neovim showed an error"
	cannotTell   = "cannot tell"
)

// ExpectError waits until Neovim has shown an error that holds text, or an extension of a Pi that talks to
// no editor has thrown one. Errors of either kind that hold text are then no fault.
func (w *World) ExpectError(ctx context.Context, text string) error {
	if w.direct == nil {
		if _, err := w.Editor(ctx); err != nil {
			return err
		}
	}
	return w.Wait(ctx, func(ctx context.Context) error {
		seen, err := w.editorErrors(ctx)
		if err != nil {
			return err
		}
		for _, thrown := range w.witness.sightings("error") {
			if w.direct != nil || w.rpcPi(thrown.Pid) == nil {
				seen = append(seen, thrown.Text)
			}
		}
		if !slices.ContainsFunc(seen, func(shown string) bool { return strings.Contains(shown, text) }) {
			return fmt.Errorf("expected an error with %q; the errors so far are %q", text, seen)
		}
		w.expectedErrors = append(w.expectedErrors, text)
		return nil
	})
}

// editorErrors has those of an editor that has ended from its farewell.
func (w *World) editorErrors(ctx context.Context) (seen []string, err error) {
	if w.editor == nil {
		return nil, nil
	}
	err = w.editor.helper(ctx, &seen, "errors", "seen")
	if words := w.editor.lastWords(); words != nil && w.editor.Ended() {
		return words.errors, nil
	}
	return seen, err
}

func (w *World) isExpected(text string) bool {
	return slices.ContainsFunc(w.expectedErrors, func(expected string) bool { return strings.Contains(text, expected) })
}

func (w *World) extensionFault(thrown sighting) Fault {
	return Fault{
		Source: fmt.Sprintf("Pi reported an error of the extension %s in %s", thrown.Name, thrown.Event),
		Text:   thrown.Text + w.witness.causeOf(thrown).frames(), At: thrown.time(),
	}
}

// collectFaults drops those that a step asked for. An extension error is also expected when it
// is quoted by an expected error of the editor's.
func (w *World) collectFaults(remains *Remains) {
	words := &farewell{}
	if w.editor != nil {
		words = w.editor.lastWords()
	}
	if words == nil {
		cause := "the editor ended or hung before it could be asked"
		remains.Faults = []Fault{{Source: cannotTell, Text: cause}}
		words = &farewell{pickers: []string{cannotTell + ": " + cause}}
	}
	remains.Pickers = slices.Concat(words.pickers, w.pickers.unusedAnswers())
	for _, failure := range words.failures {
		remains.Faults = append(remains.Faults, Fault{Source: "the plugin reported a failure", Text: failure, At: words.timeOf(failure)})
	}
	for _, text := range words.errors {
		if !w.isExpected(text) {
			remains.Faults = append(remains.Faults, Fault{Source: editorSource, Text: text, At: words.timeOf(text)})
		}
	}
	for _, thrown := range w.witness.sightings("error") {
		quotes := func(text string) bool {
			return thrown.Text != "" && w.isExpected(text) && strings.Contains(text, thrown.Text)
		}
		if !w.isExpected(thrown.Text) && !slices.ContainsFunc(words.errors, quotes) {
			remains.Faults = append(remains.Faults, w.extensionFault(thrown))
		}
	}
}

// farewell is what the editor knows of a scenario's faults.
type farewell struct {
	errors, failures, pickers []string
	// moments has the time of each error that lua/moments.lua saw, by its text.
	moments map[string]any
}

// timeOf goes by the longest first line that fits, since Neovim words an error differently in different places.
func (f *farewell) timeOf(text string) (at time.Time) {
	longest := 0
	for seen, moment := range f.moments {
		line, _, _ := strings.Cut(strings.TrimSpace(seen), "\n")
		microseconds, _ := moment.(int64)
		if len(line) > longest && (strings.Contains(text, line) || strings.Contains(seen, text)) {
			longest, at = len(line), time.UnixMicro(microseconds)
		}
	}
	return at
}

// leaving takes the farewell that the editor sends as it quits, whoever made it quit.
func (e *Editor) leaving(args []any) {
	list := func(index int) []string { return stringsOf(argument[[]any](args, index)) }
	e.world.lives.dismissLiving()
	e.mu.Lock()
	defer e.mu.Unlock()
	e.farewell = &farewell{errors: list(0), failures: list(1), pickers: list(2), moments: argument[map[string]any](args, 3)}
}

func (e *Editor) lastWords() *farewell {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.farewell
}
