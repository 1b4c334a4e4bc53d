package demo

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"pivi/harness"
	"pivi/test/worldtest"
)

// open starts the demo's editor with the harness as its UI.
func open(t *testing.T, columns, rows int, pace time.Duration) *worldtest.World {
	t.Helper()
	w := worldtest.New(t, harness.Config{})
	w.Must(stage(w.World, pace))
	w.Must(w.Resize(t.Context(), columns, rows))
	shows(w, "idle · scripted/one")
	return w
}

func shows(w *worldtest.World, text string) {
	w.Nvim()
	w.Must(w.Wait(context.Background(), func(context.Context) error {
		if !strings.Contains(w.Screen().Text(), text) {
			return errors.New("the screen does not show " + text)
		}
		return nil
	}))
}

func TestAnAbortEndsThePauseAfterAChunk(t *testing.T) {
	w := open(t, 80, 40, time.Hour)
	w.Must(w.Nvim().Run(t.Context(), "Pi ask Hello"))
	shows(w, offScript[:12])
	w.Must(w.Nvim().Run(t.Context(), "Pi abort"))
	w.Must(w.Idle(t.Context()))
	if text := w.Screen().Text(); strings.Contains(text, offScript[:17]) {
		t.Errorf("a second chunk came with no pause:\n%s", text)
	}
}

func TestTypingOverTheBugGetsAnAnswer(t *testing.T) {
	w := open(t, 160, 45, 0)
	w.Model().Hold("counts once")
	w.Must(w.Nvim().Press(t.Context(), "<CR>"))
	w.Must(w.Model().WaitHeld(t.Context()))
	w.Must(w.Nvim().Press(t.Context(), "<C-w>t5Gccsum++;<Esc>"))
	w.Must(w.Model().Release(t.Context()))
	shows(w, "The edit was refused")
	if faults := w.End().Errors; len(faults) > 0 {
		t.Error(faults)
	}
}
