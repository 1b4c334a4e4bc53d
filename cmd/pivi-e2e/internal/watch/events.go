// Package watch tells which scenarios a save affects.
//
// File events only say when to look. What has changed is found by comparing contents, so it does not matter how an
// editor saves, or whether an event was lost.
package watch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// quiet is the pause that ends a burst of saves, and longestBurst ends one that has no pause.
	quiet        = 100 * time.Millisecond
	longestBurst = 2 * time.Second
)

// scratch matches what editors, shells and package managers leave among the sources.
var scratch = regexp.MustCompile(`^(\.git|node_modules|\.pivi-e2e|\.DS_Store|4913|\.#.*|#.*#|.*~|\..*\.sw[a-px]|.*___jb_\w+___)$`)

// Watcher hears of changes in the folders that its Looks have read.
type Watcher struct {
	events *fsnotify.Watcher
	// own is what the runs themselves write to.
	out     string
	streams []fs.FileInfo
}

// New returns a watcher that is blind to the reports' folder, and to files that this program's output goes to.
func New(out string) (*Watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("--watch: %w", err)
	}
	w := &Watcher{events: events, out: out}
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := stream.Stat(); err == nil {
			w.streams = append(w.streams, info)
		}
	}
	return w, nil
}

// Close ends the watch.
func (w *Watcher) Close() { _ = w.events.Close() }

// ignores reports whether a path is never an input, unless a scenario names it.
func (w *Watcher) ignores(path string) bool {
	if scratch.MatchString(filepath.Base(path)) {
		return true
	}
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	out, err := os.Stat(w.out)
	return err == nil && os.SameFile(info, out) ||
		slices.ContainsFunc(w.streams, func(stream fs.FileInfo) bool { return os.SameFile(info, stream) })
}

// listen watches a folder, or the nearest one above it that exists. A save by rename would end a watch on a file.
func (w *Watcher) listen(folder string) error {
	err := w.events.Add(folder)
	switch {
	case (errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)) && folder != filepath.Dir(folder):
		return w.listen(filepath.Dir(folder))
	case err == nil || errors.Is(err, fs.ErrPermission):
		return nil
	}
	return fmt.Errorf("cannot watch %s; the system's limit of watches or open files may be too low: %w", folder, err)
}

// Wait returns after the next burst of changes, which may have come since the last Wait, or when ctx ends.
func (w *Watcher) Wait(ctx context.Context) {
	var pause, cutOff <-chan time.Time
	for {
		select {
		case event := <-w.events.Events:
			if event.Op == fsnotify.Chmod || w.ignores(event.Name) {
				continue
			}
		case <-w.events.Errors: // Events were lost, which is as good a reason to look.
		case <-pause:
			return
		case <-cutOff:
			return
		case <-ctx.Done():
			return
		}
		pause = time.After(quiet)
		if cutOff == nil {
			cutOff = time.After(longestBurst)
		}
	}
}
