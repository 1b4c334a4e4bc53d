package journal

import (
	"context"
	"errors"
	"os"
	"time"
)

const watchInterval = 50 * time.Millisecond

// during runs work, which it cuts short if the state's generation ends.
func (j Journal) during(ctx context.Context, state State, work func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		j.awaitEnd(ctx, state)
		cancel()
	}()
	err := work(ctx)
	if err != nil && errors.Is(j.lasts(state), errEnded) {
		return errEnded
	}
	return err
}

// awaitEnd returns when the generation or the context has ended. It reads the journal only when the file has changed.
func (j Journal) awaitEnd(ctx context.Context, state State) {
	ticks := time.Tick(watchInterval)
	var seen os.FileInfo
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		info, _ := os.Lstat(j.Path) // Read tells a missing file from a fault.
		if os.SameFile(info, seen) && info.ModTime().Equal(seen.ModTime()) && info.Size() == seen.Size() {
			continue
		}
		if errors.Is(j.lasts(state), errEnded) {
			return
		}
		seen = info
	}
}
