package soak

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"testing"

	"pivi/harness"
	"pivi/test/worldtest"
)

//go:embed testdata/count.lua
var countLua string

// The first cycles load modules and fill caches.
const warmUpCycles = 2

// Lua's tables grow in steps. The slack is the same for any number of cycles.
var slack = map[string]int{"bytes of Lua memory": 16 << 10}

func TestCyclesLeaveNothingBehind(t *testing.T) {
	w := guardedWorld(t)
	w.Must(w.Sandbox().WriteFile("a.txt", []byte("turn 0\n")))
	w.Eval("_G.count = assert(loadstring(...))()", countLua)
	for turn := range warmUpCycles {
		cycle(t, w, turn)
	}
	before := count(t, w)
	for turn := range *cyclesFlag {
		cycle(t, w, warmUpCycles+turn)
	}
	after := count(t, w)
	t.Logf("%d cycles\nbefore: %v\nafter:  %v", *cyclesFlag, before, after)
	for what, was := range before {
		if after[what] > was+slack[what] {
			t.Errorf("%s grew from %d to %d", what, was, after[what])
		}
	}
}

// cycle has the model edit a file, so that the bridge is used too.
func cycle(t *testing.T, w *worldtest.World, turn int) {
	t.Helper()
	ctx := t.Context()
	next := fmt.Sprint("turn ", turn+1)
	w.Reply(editCall("a.txt", fmt.Sprint("turn ", turn), next), harness.Reply{Text: "It is **done**."})
	w.Must(w.Nvim().Run(ctx, "Pi start"))
	w.Must(w.Nvim().Run(ctx, "Pi ask Take a turn"))
	w.Must(w.Wait(ctx, func(context.Context) error { return scriptUsed(w) }))
	w.Must(w.Idle(ctx))
	if content, err := w.Sandbox().ReadFile("a.txt"); string(content) != next+"\n" {
		t.Fatalf("a.txt holds %q (%v), not %q", content, err, next)
	}
	mirrors := w.Sandbox().Join("home/.cache/nvim/pivi/mirrors")
	if !exists(mirrors) {
		t.Fatalf("there is no private copy of the project in %s", mirrors)
	}
	w.Must(w.Nvim().Run(ctx, "Pi stop"))
	w.Must(w.Wait(ctx, func(context.Context) error {
		if pi := w.Pis().All()[turn]; !pi.Gone() {
			return fmt.Errorf("the stopped Pi %d is still there", pi.Pid)
		}
		if exists(mirrors) {
			return fmt.Errorf("the private copy of the project is left in %s", mirrors)
		}
		return nil
	}))
	w.Must(w.Settle(ctx))
}

func scriptUsed(w *worldtest.World) error {
	if unused := w.Model().Unused(); len(unused) > 0 {
		return fmt.Errorf("the model was not asked for %q", unused)
	}
	return nil
}

// count waits until the editor has seen the end of its last child, and has closed the bridge.
func count(t *testing.T, w *worldtest.World) (counts map[string]int) {
	t.Helper()
	w.Must(w.Wait(t.Context(), func(context.Context) error {
		if w.Eval(`return require("pivi.pi.transport").any_alive()`) == true {
			return errors.New("the editor still waits for a child")
		}
		return nil
	}))
	w.Must(w.Settle(t.Context()))
	w.Must(w.Nvim().Lua(t.Context(), "return count()", &counts))
	processes, err := w.Sandbox().Programs.List()
	w.Must(err)
	counts["processes"] = len(processes)
	return counts
}
