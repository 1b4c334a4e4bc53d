package contract

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pivi/harness"
	"pivi/harness/piterm"
	"pivi/harness/piwatch"
	"pivi/harness/wait"
	"pivi/test/worldtest"
)

func inTerminal(t *testing.T) (*worldtest.World, *piterm.Target) {
	t.Parallel()
	extension, _ := filepath.Abs("testdata/terminal.ts")
	w := worldtest.New(t, harness.Config{Extensions: []string{extension}})
	return w, piterm.In(w.World)
}

// harness/piwatch/node/terminal.ts and dialogs.ts rely on this and the next. Pi does not start if a wrapped method is missing.
func TestTheTerminalsWorkBeginsInTheWrappedMethodsAndEndsInAFrame(t *testing.T) {
	w, terminal := inTerminal(t)
	w.Must(terminal.Send(t.Context(), harness.Keys("<C-S-k>")))
	err := w.AtRest(t.Context(), wait.Paused)
	equal(t, fmt.Sprint("the shortcut is in flight: ", err), strings.Contains(fmt.Sprint(err), "the shortcut"), true)
	w.Must(os.WriteFile(w.Sandbox().Join("project", "go"), nil, 0o600))
	w.Must(w.Idle(t.Context()))
	equal(t, "the status is drawn", strings.Contains(w.Screen().Text(), "went on"), true)

	w.Reply(says("At six."))
	w.Must(terminal.Send(t.Context(), harness.Prompt("When?")))
	equal(t, "the answer is drawn", strings.Contains(w.Screen().Text(), "At six."), true)
	equal(t, "the harness is listed", strings.Contains(w.Screen().Text(), "monitor.ts"), false)
}

func TestADialogHasTheFocusAsSoonAsItIsAskedForAndKeepsItsCallbacks(t *testing.T) {
	w, terminal := inTerminal(t)
	w.Must(terminal.Send(t.Context(), harness.Prompt("/ask")))
	w.Must(w.Pickers().Answer(t.Context(), "Covered", "b"))
	w.Must(w.Pickers().Answer(t.Context(), "On top", "text"))
	w.Must(w.Idle(t.Context()))
	equal(t, "the answers", fmt.Sprint(w.Pis().Notices()), "[info: b text]")
}

// harness/piwatch/node/events.ts relies on this.
func TestTheEventsOfAllExtensionsGoThroughOneEventEmitter(t *testing.T) {
	w, terminal := inTerminal(t)
	w.Must(terminal.Ready(t.Context()))
	w.Must(w.Pis().Act(t.Context(), piwatch.Action{Name: "reload"}))
	w.Must(w.Pis().Act(t.Context(), piwatch.Action{Name: "emit", Text: "ping", Data: []byte("1")}))
	equal(t, "the events", fmt.Sprint(w.Pis().Events()), "[{pong 1}]")
}

func TestRenderersGoThroughTheRunnerAndACommandsContextMovesTheSession(t *testing.T) {
	w, terminal := inTerminal(t)
	w.Reply(calls("smudge", "{}"), says("Done."))
	w.Must(terminal.Send(t.Context(), harness.Prompt("Draw")))
	w.Must(w.Idle(t.Context()))
	w.Must(w.Pis().Act(t.Context(), piwatch.Action{Name: "fork", Text: "Draw"}))
	state, err := w.Pis().Look(t.Context())
	w.Must(err)
	equal(t, "the fork's draft", state.EditorText, "Draw")
	equal(t, "the fork's messages", len(state.Messages), 0)
	found := fmt.Sprint(w.End().Errors)
	for _, where := range []string{"renderCall of the tool smudge", "renderer of the entry mark"} {
		equal(t, where+" is in "+found, strings.Contains(found, where), true)
	}
}
