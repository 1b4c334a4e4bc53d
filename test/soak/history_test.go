package soak

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// answer is one answer of the model that calls tools, and what the walk saw those do to the disk. Nothing in it comes
// from pivi's record of changes.
type answer struct {
	// words are those that its calls write. The first tells its entry in the session.
	words  []string
	deltas []delta
	// command is nil for an edit alone.
	command *command
	cover   cover
}

// cover says whether pivi may call an answer "not covered". Only a kill of Neovim excuses that.
type cover int

const (
	covered cover = iota
	// killedInReview has all its changes recorded, but Pi may have ended with no result that says so.
	killedInReview
	// killedWhileRunning had nobody left to look at the project after it, so its changes count as the user's.
	killedWhileRunning
)

// stage is the answers whose changes the files have, oldest first.
type stage []*answer

// rewound is a rewind that can be undone.
type rewound struct {
	from, to stage
	deltas   []delta
}

// entry is a line of Pi's session file.
type entry struct {
	ID         string `json:"id"`
	Parent     string `json:"parentId"`
	CustomType string `json:"customType"`
	Message    struct {
		Role    string          `json:"role"`
		Content json.RawMessage `json:"content"`
	} `json:"message"`
	Data struct {
		// Files is, in a move with the files, the id of the entry that they went to. Other entries list paths in it.
		Files any `json:"files"`
	} `json:"data"`
}

// history is the model of one session.
type history struct {
	stage   stage
	stageAt map[string]stage
	entries map[string]entry
	rewinds []rewound
}

func (w *walk) history() *history {
	if w.histories[w.now.Session] == nil {
		w.histories[w.now.Session] = &history{stageAt: map[string]stage{}, entries: map[string]entry{}}
	}
	return w.histories[w.now.Session]
}

// newEntries are those of the session that its history does not have yet.
func (w *walk) newEntries() (found []entry) {
	content, err := os.ReadFile(w.now.Session)
	if !errors.Is(err, fs.ErrNotExist) {
		w.Must(err)
	}
	for line := range bytes.Lines(content) {
		var stored entry
		w.Must(json.Unmarshal(line, &stored))
		if _, known := w.history().entries[stored.ID]; !known {
			found = append(found, stored)
		}
	}
	return found
}

func (w *walk) followSession() {
	past := w.history()
	for _, stored := range w.newEntries() {
		for _, word := range wordPattern.FindAllString(string(stored.Message.Content), -1) {
			if made := w.answers[word]; made != nil && stored.Message.Role == "assistant" {
				// A later write of the whole file has the word too.
				delete(w.answers, word)
				past.stage = append(slices.Clone(past.stage), made)
			}
		}
		past.entries[stored.ID] = stored
		past.stageAt[stored.ID] = past.stage
	}
}

// promptAt is the prompt of the turn that an entry belongs to.
func (h *history) promptAt(id string) string {
	for id != "" && h.entries[id].Message.Role != "user" {
		id = h.entries[id].Parent
	}
	return string(h.entries[id].Message.Content)
}

// way gives what must be taken back and made again between two stages, and the worst cover on it.
func way(from, to stage) (deltas []delta, worst cover) {
	for len(from) > 0 && len(to) > 0 && from[0] == to[0] {
		from = from[1:]
		to = to[1:]
	}
	for _, made := range slices.Backward(from) {
		deltas = append(deltas, reversed(made.deltas)...)
	}
	for _, made := range to {
		deltas = append(deltas, made.deltas...)
	}
	worst = covered
	for _, made := range slices.Concat(from, to) {
		worst = max(worst, made.cover)
	}
	return deltas, worst
}

func (w *walk) await(made *answer) {
	w.answers[made.words[0]] = made
	w.open = made
}

// observe puts what has changed on disk since it last looked down to the answer that is under way, if there is one.
func (w *walk) observe() {
	before := w.observed
	w.observed = w.now
	for _, path := range before.project.differences(w.now.project) {
		change := delta{path: path, from: before.project[path], to: w.now.project[path]}
		switch {
		case isOfGit(path) && (w.open == nil || w.open.command == nil || !w.open.command.runsGit):
			w.t.Fatalf("%s was touched, and no command has run git", path)
		case w.open == nil || isOfGit(path) || isIgnored(path) || path == w.saved:
		case isShared(path):
			w.open.add(w.open.ownPart(change))
			// Only a save would have kept the buffer in step.
			w.conflicts[path] = w.conflicts[path] || w.now.Buffers[path].Unsaved
		default:
			w.open.add(change)
		}
	}
	w.saved = ""
	w.followSession()
	if w.open != nil && w.open.command != nil {
		w.followCommand(before)
	}
	if !w.busy() {
		w.open = nil
	}
}

// ownPart leaves out the user's unsaved text, which an edit or a review saves too.
func (a *answer) ownPart(change delta) delta {
	from := change.from.bytes
	to := change.to.bytes
	isOwn := func(word string) bool { return slices.Contains(a.words, word) }
	own := func(words []string) []string {
		return slices.DeleteFunc(words, func(word string) bool { return !isOwn(word) })
	}
	if gone := own(missing(from, to)); len(gone) > 0 {
		change.to.bytes = withoutWords(from, gone)
	} else {
		change.from.bytes = withoutWords(to, own(missing(to, from)))
	}
	return change
}

// add lets a change and its putting back cancel out.
func (a *answer) add(change delta) {
	at := slices.IndexFunc(a.deltas, func(earlier delta) bool { return earlier.path == change.path && earlier.to == change.from })
	if at >= 0 {
		change.from = a.deltas[at].from
		a.deltas = slices.Delete(a.deltas, at, at+1)
	}
	if change.from != change.to {
		a.deltas = append(a.deltas, change)
	}
}

func isAgents(word string) bool {
	return strings.HasPrefix(word, "agent") || strings.HasPrefix(word, "tool")
}
