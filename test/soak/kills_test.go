package soak

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"os"
	"strings"

	"pivi/harness/neovim"
)

//go:embed testdata/die.lua
var dieLua string

// signalled is the exit code of a process that a signal has ended.
const signalled = -1

func (w *walk) killPi() {
	if w.now.State != "idle" && w.now.State != "running" {
		return
	}
	pi := w.sessionPi()
	if pi == nil {
		return
	}
	w.tally[killsOfPi]++
	w.countInterruption()
	w.Must(pi.Kill())
	w.until(func() error {
		if w.now.State != "exited" {
			return fmt.Errorf("pivi calls a killed Pi %s", w.now.State)
		}
		return nil
	})
	w.Must(w.Errors().Expect(w.t.Context(), "Pi ended (signal 9)"))
	w.Must(w.Pis().Ends.Expect(w.t.Context(), "by its kill", func(code int) bool { return code == signalled }))
}

func (w *walk) countInterruption() {
	if w.commandWaits() {
		w.tally[killsInCommands]++
	} else if w.now.Sheet {
		w.tally[killsInReviews]++
	}
}

func (w *walk) killEditor() {
	w.countInterruption()
	if made := w.open; made != nil && made.command != nil {
		made.cover = killedInReview
		if w.commandWaits() {
			made.cover = killedWhileRunning
			made.deltas = nil
		}
	}
	w.open = nil
	w.coming = nil
	w.Must(w.Nvim().Kill(w.t.Context()))
	w.startAnew()
	w.compareUnmoved(w.observed, false)
}

// killInRewind has Neovim die after a random one of the things that a rewind does to the disk.
func (w *walk) killInRewind() {
	keys, turn := w.pickTurn()
	if keys == "" {
		return
	}
	key := "r"
	if isUsersCommand(turn) {
		key = "R"
	}
	before := w.depart()
	mark := w.Sandbox().Join("tmp", w.word("died"))
	writes := 1 + w.random.IntN(2+len(w.wayBefore(turn, key)))
	w.note(fmt.Sprintf("%s%s, and die after %d writes", keys, key, writes))
	w.Eval(dieLua, writes, mark)
	w.untilDead(mark, func(ctx context.Context) error { return w.Nvim().Press(ctx, keys+key) })
	if before.asked = len(w.Pickers().Open()) > 0; before.asked {
		w.untilDead(mark, func(ctx context.Context) error { return w.Pickers().Choose(ctx, "Rewind the rest") })
	}
	if exists(mark) {
		w.Must(w.Nvim().ExpectExit(w.t.Context(), signalled))
	} else {
		// It was refused before it wrote anything.
		w.Must(w.Errors().Expect(w.t.Context(), "nothing was rewound"))
		w.Must(w.Nvim().Kill(w.t.Context()))
	}
	if exists(w.journals()) {
		w.tally[killsInRewinds]++
	}
	w.startAnew()
	if w.storedMoves() > before.moves {
		w.note("(finished)")
		w.arrivedAt(before, turn)
	} else {
		w.note("(taken back)")
		w.compareUnmoved(before.state, true)
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// untilDead acts, and waits until the editor has died or is at rest. What its death cuts off would wait in vain.
func (w *walk) untilDead(mark string, act func(context.Context) error) {
	alive, cancel := context.WithCancel(w.t.Context())
	defer cancel()
	go func() {
		w.Changes().Until(alive, func() bool { return exists(mark) })
		cancel()
	}()
	err := act(alive)
	if err == nil {
		err = w.Settle(alive)
	}
	if !exists(mark) {
		w.Must(err)
	}
}

func (w *walk) journals() string { return w.Sandbox().Join("home/.local/state/nvim/pivi/rewinds") }

// startAnew is a user who recovers nothing from swap files, and resumes the session.
func (w *walk) startAnew() {
	w.tally[killsOfEditor]++
	w.killed = true
	session := w.now.Session
	w.Must(os.RemoveAll(w.Sandbox().Join("home/.local/state/nvim/swap")))
	w.Must(neovim.In(w.World.World).Restart(w.t.Context()))
	w.until(func() error {
		if exists(w.journals()) {
			return errors.New("the new editor has not dealt with the rewind that was cut off")
		}
		return nil
	})
	if w.reviewing {
		w.run("Pi review on")
	}
	if exists(session) {
		w.run("Pi resume " + session)
	}
	w.rest()
	// Only what had been saved or sent must outlast a kill.
	stored := w.stored()
	maps.DeleteFunc(w.typed, func(word, place string) bool {
		if place == prompt {
			return !strings.Contains(stored, word)
		}
		return !strings.Contains(w.observed.disk[place], word)
	})
}
