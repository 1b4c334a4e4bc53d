package soak

import (
	"fmt"
	"slices"
	"strings"
)

// unsaved is a file as a save of its buffer would leave it.
func (s state) unsaved(path string) (node, bool) {
	saved := s.project[path]
	saved.bytes = strings.ReplaceAll(s.Buffers[path].Text, "\n", lineEnd(path))
	return saved, isShared(path) && s.Buffers[path].Unsaved
}

// compareArrived holds every path against the model.
func (w *walk) compareArrived(before state, deltas []delta) {
	touched := snapshot{}
	for _, change := range deltas {
		touched[change.path] = change.to
	}
	for _, path := range pathsOf(before.project, w.now.project, touched) {
		own := deltasOf(path, deltas)
		was := before.project[path]
		now := w.now.project[path]
		allowed := outcomes(was, own)
		passesBy := len(own) == 1 && own[0].onDiskAlone && own[0].from == was && w.conflicts[path]
		if typed, has := before.unsaved(path); has && len(own) > 0 && !passesBy {
			merged := outcomes(typed, own)
			w.compareBuffer(path, merged)
			// A rewind saves the user's text with its own, but never over a change on disk.
			if !w.conflicts[path] {
				allowed = append(allowed, merged...)
			}
		} else if has {
			w.compareBuffer(path, []node{typed})
		} else if now != was && now.isText() {
			w.compareBuffer(path, []node{now})
		}
		isNeeded := now.kind == folderKind && w.now.project.holdsAnythingIn(path) && slices.Contains(allowed, node{})
		if !slices.Contains(allowed, now) && (!isNeeded || was.kind == folderKind && was != now) {
			w.t.Fatalf("%s held %v\nand holds %v\nbut the model allows %v\nafter %v", path, was, now, allowed, own)
		}
	}
}

func (w *walk) compareBuffer(path string, allowed []node) {
	shown, loaded := w.now.Buffers[path]
	fits := func(one node) bool { return strings.ReplaceAll(one.bytes, "\r\n", "\n") == shown.Text }
	if loaded && !slices.ContainsFunc(allowed, fits) {
		w.t.Fatalf("the buffer of %s holds %q, but the model allows %v", path, shown.Text, allowed)
	}
}

// compareUnmoved sees that every path is as it was. After a kill, the journal may have rescued unsaved text.
func (w *walk) compareUnmoved(before state, killed bool) {
	for _, path := range pathsOf(before.project, w.now.project) {
		now := w.now.project[path]
		typed, has := before.unsaved(path)
		if now != before.project[path] && (!killed || !has || now != typed || w.conflicts[path]) {
			w.t.Fatalf("nothing was to change, but %s held %v and holds %v", path, before.project[path], now)
		}
		if has {
			w.compareBuffer(path, []node{typed})
		}
	}
}

// checkRefusal fails if nobody but the agent has touched what was to be rewound.
func (w *walk) checkRefusal(before state, deltas []delta) {
	for _, path := range files {
		if before.Buffers[path].Unsaved {
			return
		}
	}
	for _, change := range deltas {
		if !isUndisturbed(before.project[change.path], deltasOf(change.path, deltas)) {
			return
		}
		// The user may have put a file in a folder's place, or kept something in a folder that is to become a file.
		for path, found := range before.project {
			isAbove := isWithin(change.path, path) && found.kind != folderKind
			isBelow := isWithin(path, change.path) && !change.isOfFolder()
			if (isAbove || isBelow) && len(deltasOf(path, deltas)) == 0 {
				return
			}
		}
	}
	w.Must(fmt.Errorf("the rewind was refused with nothing in its way: %v", deltas))
}

// rewindDeltas is what a rewind has just done, as the user saw it.
func (w *walk) rewindDeltas(before state) (deltas []delta) {
	for _, path := range before.project.differences(w.now.project) {
		change := delta{path: path, from: before.project[path], to: w.now.project[path]}
		if typed, has := before.unsaved(path); has && !w.conflicts[path] {
			change.from = typed
		} else {
			change.onDiskAlone = has
		}
		deltas = append(deltas, change)
	}
	for _, path := range files {
		// A word that only the buffer had is gone, and the file is as it was.
		if typed, has := before.unsaved(path); has && before.project[path] == w.now.project[path] && w.text(path) != before.Buffers[path].Text && !w.killed {
			deltas = append(deltas, delta{path: path, from: typed, to: w.now.project[path]})
		}
	}
	return deltas
}
