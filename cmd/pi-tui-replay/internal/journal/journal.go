// Package journal keeps a list of replay actions between processes. Changes are optimistic: a command works on what it
// has read, and takes the lock only to see that this still stands and to rename its result into place.
package journal

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"pivi/replay"
)

// errEnded stops a command whose generation is over.
var errEnded = errors.New("the journal was reset or started anew while this command ran; nothing was recorded or saved")

var errLostRace = errors.New("another command changed the journal first")

// Settings are what `start` chooses. Paths are absolute.
type Settings struct {
	Module  string `json:"module,omitempty"` // empty for the built-in component
	Columns int    `json:"columns"`
	Rows    int    `json:"rows"`
	Root    string `json:"root"`
}

// State is a journal's content. One that is not active is a tombstone, which holds only a generation.
type State struct {
	Format     int             `json:"format"`
	Generation string          `json:"generation"`
	Revision   int             `json:"revision"`
	Active     bool            `json:"active"`
	Settings   Settings        `json:"settings,omitzero"`
	Actions    []replay.Action `json:"actions,omitempty"`

	content []byte // the file that it was read from
}

// Journal is the place of one working folder's and session's State.
type Journal struct {
	Path string
	// Defaults are the settings of a journal that `start` did not begin.
	Defaults Settings
}

// Replay runs a state's actions. Its context is cancelled if the state's generation ends.
type Replay func(ctx context.Context, state State) error

// Open finds the journal of a session in the working folder.
func Open(session string, defaults Settings) (Journal, error) {
	if strings.TrimSpace(session) == "" {
		return Journal{}, errors.New("the session's name is blank; give one, or leave --session out")
	}
	folder, err := os.Getwd()
	if err == nil {
		folder, err = filepath.EvalSymlinks(folder)
	}
	if err != nil {
		return Journal{}, fmt.Errorf("no working folder: %w", err)
	}
	dir, err := stateFolder(folder)
	if err != nil {
		return Journal{}, err
	}
	key := sha256.Sum256([]byte(folder + "\x00" + session))
	return Journal{Path: filepath.Join(dir, fmt.Sprintf("%x.json", key[:16])), Defaults: defaults}, nil
}

// Start begins a generation, if its first frame renders.
func (j Journal) Start(ctx context.Context, settings Settings, run Replay) error {
	old, err := j.reserve(ctx)
	if err != nil {
		return err
	}
	next := State{Generation: rand.Text(), Active: true, Settings: settings}
	if err := j.during(ctx, old, func(ctx context.Context) error { return run(ctx, next) }); err != nil {
		return err
	}
	return j.commit(ctx, next, func() error { return j.lasts(old) })
}

// Append records an action, if the journal replays with it. After a lost race it replays again, on the winner's journal.
func (j Journal) Append(ctx context.Context, action replay.Action, run Replay) error {
	current, err := j.reserve(ctx)
	if err != nil {
		return err
	}
	for {
		if len(current.Actions) >= maxActions {
			return errFull
		}
		base := current
		next := j.activated(current)
		next.Revision++
		next.Actions = append(next.Actions, action)
		if err := j.during(ctx, base, func(ctx context.Context) error { return run(ctx, next) }); err != nil {
			return err
		}
		err := j.commit(ctx, next, func() (err error) {
			if current, err = j.reread(base); err == nil && current.Revision != base.Revision {
				return errLostRace
			}
			return err
		})
		if !errors.Is(err, errLostRace) {
			return err
		}
	}
}

// View replays the journal and then, if its generation lasts, calls finish with the lock held.
func (j Journal) View(ctx context.Context, run Replay, finish func() error) error {
	state, err := j.Read()
	if err != nil {
		return err
	}
	err = j.during(ctx, state, func(ctx context.Context) error { return run(ctx, j.activated(state)) })
	if err == nil {
		err = j.locked(ctx, func() error {
			if err := j.lasts(state); err != nil {
				return err
			}
			return finish()
		})
	}
	if state.Generation == "" && errors.Is(err, errEnded) {
		return j.View(ctx, run, finish) // No generation ended: the first one began.
	}
	return err
}

// Reset ends the generation. It does not read the journal, so it is the way out of a damaged one.
func (j Journal) Reset(ctx context.Context) error {
	return j.commit(ctx, State{Generation: rand.Text()}, func() error { return nil })
}

// reserve returns the journal, which is a new tombstone if there was none. Without a generation to compare, a first
// change could not tell a reset from a racing action.
func (j Journal) reserve(ctx context.Context) (State, error) {
	state, err := j.Read()
	if err != nil || state.Generation != "" {
		return state, err
	}
	tombstone := State{Generation: rand.Text()}
	err = j.commit(ctx, tombstone, func() (err error) {
		if state, err = j.Read(); err == nil && state.Generation != "" {
			return errLostRace
		}
		return err
	})
	if errors.Is(err, errLostRace) {
		return state, nil
	}
	return tombstone, err
}

func (j Journal) activated(state State) State {
	if !state.Active {
		state.Active = true
		state.Settings = j.Defaults
	}
	return state
}

// reread returns the latest state of old's generation.
func (j Journal) reread(old State) (State, error) {
	state, err := j.readAfter(old)
	if err == nil && state.Generation != old.Generation {
		err = errEnded
	}
	return state, err
}

func (j Journal) lasts(old State) error {
	_, err := j.reread(old)
	return err
}
