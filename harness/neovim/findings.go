package neovim

import (
	"context"
	"strings"
	"time"

	"pivi/harness"
	"pivi/harness/fault"
)

// findings are what the editor knows of a scenario's faults. lua/findings.lua sends them.
type findings struct {
	errors, failures, pickers []string
	// errorTimes has the time of each error that lua/error_times.lua saw, by its text.
	errorTimes map[string]any
}

// timeOf goes by the longest first line that fits, since Neovim words an error differently in different places.
func (f *findings) timeOf(text string) (at time.Time) {
	longest := 0
	for seen, when := range f.errorTimes {
		line, _, _ := strings.Cut(strings.TrimSpace(seen), "\n")
		microseconds, _ := when.(int64)
		if len(line) > longest && (strings.Contains(text, line) || strings.Contains(seen, text)) {
			longest = len(line)
			at = time.UnixMicro(microseconds)
		}
	}
	return at
}

// findingsSent hears from the editor as it quits, whoever made it quit.
func (e *Editor) findingsSent(args []any) {
	list := func(index int) []string { return stringsOf(argument[[]any](args, index)) }
	e.world.Pis().Ends.AllowRunning()
	e.findings.Store(&findings{errors: list(0), failures: list(1), pickers: list(2), errorTimes: argument[map[string]any](args, 3)})
}

// addFindings is for an editor that has ended. It leaves out the errors that a step expected.
func (e *Editor) addFindings(found *harness.Findings) {
	sent := e.findings.Load()
	if sent == nil {
		unknown := fault.Fault{Source: fault.CannotTell, Text: "the editor ended or hung before it could be asked"}
		found.Errors = append(found.Errors, unknown)
		found.Pickers = append(found.Pickers, unknown.String())
		return
	}
	found.Pickers = append(found.Pickers, sent.pickers...)
	for _, failure := range sent.failures {
		found.Errors = append(found.Errors, fault.Fault{Source: "the plugin reported a failure", Text: failure, At: sent.timeOf(failure)})
	}
	for _, text := range e.world.Errors().Unexpected(sent.errors) {
		found.Errors = append(found.Errors, fault.Fault{Source: "Neovim showed an error", Text: text, At: sent.timeOf(text)})
	}
}

func (t *Target) shownErrors(ctx context.Context) (seen []string, err error) {
	if t.editor == nil {
		return nil, nil
	}
	err = t.editor.helper(ctx, &seen, "errors", "seen")
	if sent := t.editor.findings.Load(); sent != nil && t.editor.ended() {
		return sent.errors, nil
	}
	return seen, err
}
