// Package worldtest builds worlds for Go tests.
package worldtest

import (
	"context"
	"testing"

	"pivi/harness"
	"pivi/harness/neovim"
	"pivi/harness/rpcmode"
	"pivi/test/needs"
)

// World is a world whose helpers fail the test on any error.
type World struct {
	*harness.World
	t        testing.TB
	findings *harness.Findings
}

// New builds a world, and takes it down when the test ends if the test has not.
func New(t testing.TB, config harness.Config) *World {
	t.Helper()
	if config.Tools.Nvim == "" {
		config.Tools = needs.Pi(t)
	}
	if config.Timeout == 0 {
		// Other packages' tests share the cores.
		config.Timeout = 3 * harness.DefaultTimeout
	}
	world, err := harness.New(config)
	if err != nil {
		t.Fatal(err)
	}
	w := &World{World: world, t: t}
	t.Cleanup(func() { w.End() })
	return w
}

// End takes the world down, once.
func (w *World) End() *harness.Findings {
	if w.findings == nil {
		w.findings = w.Close(context.Background(), harness.Ending{Failed: w.t.Failed()})
	}
	return w.findings
}

// Must fails the test if err is not nil.
func (w *World) Must(err error) {
	w.t.Helper()
	if err == nil {
		return
	}
	for _, pi := range w.Pis().All() {
		w.t.Log(pi.Stderr())
	}
	w.t.Fatalf("%v\n%s", err, w.Screen().Text())
}

// Nvim returns the editor.
func (w *World) Nvim() *neovim.Editor {
	w.t.Helper()
	editor, err := neovim.In(w.World).Editor(w.t.Context())
	w.Must(err)
	return editor
}

// Eval runs a Lua chunk and returns its result.
func (w *World) Eval(chunk string, args ...any) (result any) {
	w.t.Helper()
	w.Must(w.Nvim().Lua(w.t.Context(), chunk, &result, args...))
	return result
}

// Reply scripts replies.
func (w *World) Reply(replies ...harness.Reply) {
	w.t.Helper()
	for _, reply := range replies {
		w.Must(w.Model().Add(reply))
	}
}

// Resize sets the editor's size.
func (w *World) Resize(ctx context.Context, columns, rows int) error {
	return neovim.In(w.World).Send(ctx, harness.Size{Columns: columns, Rows: rows})
}

// Prompt sends text to the Pi that has no editor.
func (w *World) Prompt(ctx context.Context, text string) error {
	return rpcmode.In(w.World).Send(ctx, harness.Prompt(text))
}

// Turn prompts the Pi that has no editor, and waits until it is idle.
func (w *World) Turn(prompt string) {
	w.t.Helper()
	w.Must(w.Prompt(w.t.Context(), prompt))
	w.Must(w.Idle(w.t.Context()))
}
