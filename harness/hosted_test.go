package harness_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"syscall"
	"testing"

	"pivi/harness"
	"pivi/harness/piwatch"
	"pivi/harness/wait"
	"pivi/internal/pi/pirpc"
	"pivi/test/worldtest"
)

// hostedWorld has a Pi in RPC mode whose host shows components.
func hostedWorld(t *testing.T) *worldtest.World {
	t.Helper()
	return cleanWorld(t, harness.Config{Extensions: []string{testdata("host.ts")}})
}

func command(t *testing.T, w *worldtest.World, name string) {
	t.Helper()
	w.Must(w.Pis().Prompting(t.Context(), func() error { return w.Prompt(t.Context(), name) }))
	w.Must(w.Settle(t.Context()))
}

var closeComponent = piwatch.Action{Name: "emit", Text: "close", Data: json.RawMessage("{}")}

func TestAHostedComponentIsSettledAndNotIdle(t *testing.T) {
	t.Parallel()
	w := hostedWorld(t)
	w.Reply(harness.Reply{Calls: []harness.Call{{Tool: "ask", Arguments: "{}"}}}, harness.Reply{Text: "Done."})
	for _, prompt := range []string{"/component", "Ask me"} {
		command(t, w, prompt)
		fails(t, w.AtRest(t.Context(), wait.Idle), "waits for the user, in a component")
		w.Must(w.Pis().Act(t.Context(), closeComponent))
		w.Must(w.Idle(t.Context()))
	}
	equal(t, len(w.Model().Requests()), 2)
}

func TestAHostedOverlayThatTakesNoKeysAsksNothing(t *testing.T) {
	t.Parallel()
	w := hostedWorld(t)
	command(t, w, "/passive")
	w.Must(w.Idle(t.Context()))
	equal(t, len(w.Pis().All()[0].Unanswered()), 1)
}

func TestAHostedLoaderIsWork(t *testing.T) {
	t.Parallel()
	w := hostedWorld(t)
	// The prompt returns at the dialog, after which the loader opens.
	w.Must(w.Prompt(t.Context(), "/loader"))
	w.Pickers().Open()[0].Respond(nil)
	w.Must(w.Wait(t.Context(), func(ctx context.Context) error {
		if state, err := w.Pis().Look(ctx); err != nil || state.Title != "loading" {
			return errors.New("the loader has not opened")
		}
		return nil
	}))
	fails(t, w.AtRest(t.Context(), wait.Settled), `has not answered the command "prompt"`)
	w.Must(w.Pis().LinkOf(w.Pis().All()[0].Pid).Ask(t.Context(), "act", pirpc.Fields{"name": "emit", "text": "close"}, nil))
	w.Must(w.Idle(t.Context()))
}

func TestAProgramThatHasAHostedPisInputWaitsForTheUser(t *testing.T) {
	t.Parallel()
	w := hostedWorld(t)
	gate := w.Sandbox().Join("project", "gate")
	w.Must(syscall.Mkfifo(gate, 0o600))
	for _, prompt := range []string{"/program", "/blocking"} {
		command(t, w, prompt)
		fails(t, w.AtRest(t.Context(), wait.Idle), "waits for the user, in a", "program")
		w.Must(os.WriteFile(gate, nil, 0o600))
		w.Must(w.Idle(t.Context()))
	}
}
