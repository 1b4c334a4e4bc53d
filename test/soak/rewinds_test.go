package soak

import (
	"slices"
	"strings"
)

// arrivedAt judges a rewind to a line of the tree, and takes the model there.
func (w *walk) arrivedAt(before *departure, turn string) {
	past := w.history()
	var goal string
	for _, stored := range w.newEntries() {
		if entryID, isMove := stored.Data.Files.(string); isMove {
			goal = entryID
		}
	}
	to, known := past.stageAt[goal]
	if !known || isPrompt(turn) && !strings.Contains(past.promptAt(goal), wordPattern.FindString(turn)) {
		w.t.Fatalf("the rewind to %q has gone to the entry %q, of the prompt %s", turn, goal, past.promptAt(goal))
	}
	deltas, worst := way(past.stage, to)
	w.arrived(before, deltas, worst)
	past.rewinds = append(past.rewinds, rewound{from: past.stage, to: to, deltas: w.rewindDeltas(before.state)})
	past.stage = to
}

func isPrompt(turn string) bool {
	return !isUsersCommand(turn) && author(wordPattern.FindString(turn)) == "typed"
}

func (w *walk) arrived(before *departure, deltas []delta, worst cover) {
	if worst != killedInReview && before.asked != (worst == killedWhileRunning) {
		w.t.Fatalf("pivi has said that a call is not covered: %t, and the model expects the opposite", before.asked)
	}
	w.compareArrived(before.state, deltas)
	if len(before.project.differences(w.now.project)) > 0 {
		w.tally[rewindsThatChanged]++
	}
	if before.asked {
		w.tally[rewindsNotCovered]++
	}
	w.tally[rewindsArrived]++
}

// refused takes the deltas that the rewind was to make, or nil if those are not known.
func (w *walk) refused(before *departure, deltas []delta) {
	w.Must(w.Errors().Expect(w.t.Context(), "nothing was rewound"))
	w.compareUnmoved(before.state, false)
	if deltas != nil {
		w.checkRefusal(before.state, deltas)
	}
	w.tally[rewindsRefused]++
}

// wayBefore is what `r` on a line of the tree was to do. It is nil for `R`, and for a prompt that was sent twice.
func (w *walk) wayBefore(turn, key string) []delta {
	past := w.history()
	var goals []stage
	for id, stored := range past.entries {
		words := wordPattern.FindAllString(string(stored.Message.Content), -1)
		if stored.Message.Role == "user" && slices.Contains(words, wordPattern.FindString(turn)) {
			goals = append(goals, past.stageAt[id])
		}
	}
	if key != "r" || len(goals) != 1 {
		return nil
	}
	deltas, _ := way(past.stage, goals[0])
	return append([]delta{}, deltas...)
}
