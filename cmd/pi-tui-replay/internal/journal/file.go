package journal

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"pivi/replay"
)

const (
	format = 1

	maxActions = 10_000
	maxBytes   = 8 << 20

	// The lock is held for a read and a rename, so only a stopped process keeps it for long.
	lockTimeout      = 30 * time.Second
	lockPollInterval = 2 * time.Millisecond
)

var errFull = fmt.Errorf("the journal is full: it holds at most %d actions and %d MiB; `save` keeps its frames, and `start` begins another",
	maxActions, maxBytes>>20)

// Read returns the journal as it stands, or the zero State if there has never been one.
func (j Journal) Read() (State, error) { return j.readAfter(State{}) }

// readAfter decodes the file only if it has changed since old was read, which keeps the time under the lock short.
func (j Journal) readAfter(old State) (State, error) {
	info, err := os.Lstat(j.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return State{}, nil
	case err != nil:
		return State{}, err
	case !info.Mode().IsRegular():
		return State{}, fmt.Errorf("the journal %s is not a plain file; move it away", j.Path)
	case info.Size() > maxBytes:
		return State{}, j.damaged(fmt.Errorf("it is larger than %d MiB", maxBytes>>20))
	}
	content, err := os.ReadFile(j.Path)
	if err != nil {
		return State{}, err
	}
	if old.content != nil && bytes.Equal(content, old.content) {
		return old, nil
	}
	return j.decode(content)
}

func (j Journal) decode(content []byte) (State, error) {
	// Without its own decoder, which explains slips in a hand-written file, an action is read several times faster.
	type storedAction replay.Action
	var stored struct {
		State
		Actions []storedAction `json:"actions"`
	}
	err := json.Unmarshal(content, &stored)
	state := stored.State
	state.content = content
	state.Actions = make([]replay.Action, len(stored.Actions))
	for i, action := range stored.Actions {
		state.Actions[i] = replay.Action(action)
	}
	if err != nil {
		// Another format may differ in everything else.
		var head struct{ Format int }
		_ = json.Unmarshal(content, &head) // If that fails too, err has the reason.
		state.Format = head.Format
	}
	switch {
	case state.Format > format:
		return State{}, fmt.Errorf("the journal %s has format %d, newer than this pi-tui-replay's %d; upgrade, or discard it with `reset`",
			j.Path, state.Format, format)
	case err != nil:
		return State{}, j.damaged(err)
	}
	if err := state.check(); err != nil {
		return State{}, j.damaged(err)
	}
	return state, nil
}

func (j Journal) damaged(cause error) error {
	return fmt.Errorf("the journal %s is damaged: %w; discard it with `reset`", j.Path, cause)
}

// commit replaces the journal with next, if allowed agrees while the lock is held.
func (j Journal) commit(ctx context.Context, next State, allowed func() error) error {
	next.Format = format
	content, err := json.Marshal(next)
	if err != nil {
		return err
	}
	if len(content) > maxBytes {
		return errFull
	}
	pending := filepath.Join(filepath.Dir(j.Path), "."+rand.Text()+".tmp")
	defer os.Remove(pending)
	if err := os.WriteFile(pending, content, 0o600); err != nil {
		return err
	}
	return j.locked(ctx, func() error {
		if err := allowed(); err != nil {
			return err
		}
		return os.Rename(pending, j.Path)
	})
}

func (j Journal) locked(ctx context.Context, work func() error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, lockTimeout, errors.New("another command keeps the lock; is one suspended?"))
	defer cancel()
	lock := flock.New(j.Path + ".lock")
	if _, err := lock.TryLockContext(ctx, lockPollInterval); err != nil {
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		return fmt.Errorf("cannot lock the journal %s: %w", j.Path, err)
	}
	defer lock.Close()
	return work()
}
