package soak

import (
	"fmt"
	"slices"
	"strings"
)

// commandReview is what the user was shown of a command's changes, and has said to them.
type commandReview struct {
	shown []delta
	// keys are the decisions so far.
	keys []string
	// decidedAt is the step of the last one.
	decidedAt int
}

func (w *walk) noteDecision(key string) {
	if w.now.SheetShows {
		review := w.open.command.review
		review.keys = append(review.keys, strings.ToLower(key))
		review.decidedAt = len(w.log)
	}
}

func (w *walk) followCommand(before state) {
	running := w.open.command
	if w.now.Sheet && running.review == nil {
		shown := slices.DeleteFunc(slices.Clone(w.open.deltas), func(change delta) bool { return change.path == running.edited })
		running.review = &commandReview{shown: shown}
	} else if !w.now.Sheet && running.review != nil {
		w.checkReviewed(running.review, before)
		running.review = nil
	}
}

// checkReviewed sees that what was accepted stays, and that all else is put back, however the review has ended.
func (w *walk) checkReviewed(review *commandReview, before state) {
	anyAccepted := slices.Contains(review.keys, "ga")
	allAccepted := anyAccepted && !slices.Contains(review.keys, "gx") && review.decidedAt == len(w.log)
	w.tally[commandReviews]++
	for _, path := range before.project.differences(w.now.project) {
		isFolder := delta{from: before.project[path], to: w.now.project[path]}.isOfFolder()
		if allAccepted || !isFolder && len(deltasOf(path, review.shown)) == 0 {
			w.t.Fatalf("the review %q has changed %s from %v to %v", review.keys, path, before.project[path], w.now.project[path])
		}
	}
	for _, change := range review.shown {
		now := w.now.project[change.path]
		// A folder is no hunk, and what the user has changed since may be in the way.
		if change.isOfFolder() || before.project[change.path] != change.to || before.Buffers[change.path].Unsaved {
			continue
		}
		isPartly := now.isText() && slices.Contains(outcomes(now, reversed([]delta{change})), change.from)
		if now != change.from && (!anyAccepted || now != change.to && !isPartly && !w.isHalfReplaced(change)) {
			w.Must(fmt.Errorf("after the review %q of %v, %s holds %v", review.keys, review.shown, change.path, now))
		}
	}
}

// isHalfReplaced tells whether a folder took a file's place, and the user kept the file's removal and nothing in it.
func (w *walk) isHalfReplaced(change delta) bool {
	return change.to.kind == folderKind && w.now.project[change.path].kind == ""
}
