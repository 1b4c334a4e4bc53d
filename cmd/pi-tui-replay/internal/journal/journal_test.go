package journal

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gofrs/flock"
	"github.com/google/go-cmp/cmp"

	"pivi/replay"
)

// These tests put one command inside another's replay, which fixes the order of a race. The tests of
// cmd/pi-tui-replay/internal/cli race real processes.

func newJournal(t *testing.T) Journal {
	return Journal{Path: filepath.Join(t.TempDir(), "journal.json"), Defaults: Settings{Columns: 5, Rows: 5, Root: "/outputs"}}
}

func typed(text string) replay.Action { return replay.Action{Type: "text", Text: text} }

func succeed(context.Context, State) error { return nil }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestLoserReplaysOnTheWinnersJournal(t *testing.T) {
	j := newJournal(t)
	var replayed [][]replay.Action
	must(t, j.Append(t.Context(), typed("slow"), func(ctx context.Context, state State) error {
		if replayed = append(replayed, state.Actions); len(replayed) == 1 {
			return j.Append(ctx, typed("quick"), succeed)
		}
		return nil
	}))
	both := []replay.Action{typed("quick"), typed("slow")}
	state, err := j.Read()
	must(t, err)
	if diff := cmp.Diff([][]replay.Action{{typed("slow")}, both, both}, append(replayed, state.Actions)); diff != "" {
		t.Error(diff)
	}
}

func TestEndedGenerationTakesNothing(t *testing.T) {
	j := newJournal(t)
	ctx := t.Context()
	endings := map[string]Replay{
		"reset": func(context.Context, State) error { return j.Reset(ctx) },
		"start": func(context.Context, State) error { return j.Start(ctx, j.Defaults, succeed) },
	}
	for name, end := range endings {
		fresh := func() { must(t, os.RemoveAll(j.Path)) }
		for command, run := range map[string]func() error{
			"action":       func() error { return j.Append(ctx, typed("late"), end) },
			"first action": func() error { fresh(); return j.Append(ctx, typed("late"), end) },
			"start":        func() error { return j.Start(ctx, Settings{Module: "late"}, end) },
			"first start":  func() error { fresh(); return j.Start(ctx, Settings{Module: "late"}, end) },
			"view":         func() error { return j.View(ctx, end, func() error { return errors.New("finished") }) },
		} {
			must(t, j.Append(ctx, typed("early"), succeed))
			if err := run(); !errors.Is(err, errEnded) {
				t.Errorf("%s during %s: %v", name, command, err)
			}
			if state, err := j.Read(); err != nil || len(state.Actions) > 0 || state.Settings.Module != "" || state.Active != (name == "start") {
				t.Errorf("%s during %s left %+v, %v", name, command, state, err)
			}
		}
	}
}

func TestViewFinishesUnderTheLock(t *testing.T) {
	j := newJournal(t)
	seen := 0
	locked := false
	must(t, j.View(t.Context(), func(_ context.Context, state State) error {
		if seen = len(state.Actions); seen == 0 {
			return j.Append(t.Context(), typed("first"), succeed) // which ends no generation
		}
		return nil
	}, func() error {
		free, err := flock.New(j.Path + ".lock").TryLock()
		locked = !free
		return err
	}))
	if seen != 1 || !locked {
		t.Errorf("saw %d actions; locked: %v", seen, locked)
	}
}

func TestFullJournalIsKept(t *testing.T) {
	j := newJournal(t)
	ctx := t.Context()
	actions := slices.Repeat([]replay.Action{typed("x")}, maxActions-1)
	nearlyFull := State{Generation: "g", Revision: len(actions), Active: true, Settings: j.Defaults, Actions: actions}
	must(t, j.commit(ctx, nearlyFull, func() error { return nil }))
	if err := j.Append(ctx, typed(strings.Repeat("x", maxBytes)), succeed); !errors.Is(err, errFull) {
		t.Errorf("too many bytes: %v", err)
	}
	must(t, j.Append(ctx, typed("last"), succeed))
	if err := j.Append(ctx, typed("over"), succeed); !errors.Is(err, errFull) {
		t.Errorf("too many actions: %v", err)
	}
	if state, err := j.Read(); err != nil || state.Revision != maxActions {
		t.Errorf("revision %d, %v", state.Revision, err)
	}
}
