package soak

import (
	"fmt"
	"slices"
	"strings"
)

const (
	tree = "pivi-tree"
	// The tree has a title, an empty line and the session's start above its turns.
	linesAboveTurns = 3
)

// departure is all that a move is judged by.
type departure struct {
	state
	texts map[string]string
	moves int
	// asked is set if pivi has said that some call is not covered.
	asked bool
}

func (w *walk) depart() *departure {
	w.killed = false
	return &departure{state: w.now, texts: w.texts(), moves: w.storedMoves()}
}

// pickTurn opens the tree, and gives the keys that go to a random turn, and that turn's line.
func (w *walk) pickTurn() (keys, turn string) {
	w.run("Pi tree")
	w.rest()
	w.observe()
	if w.now.Current != tree {
		return "", ""
	}
	turns := strings.Split(strings.TrimSuffix(w.now.Buffers[tree].Text, "\n"), "\n")[linesAboveTurns:]
	// The later of two: the further back, the likelier is a conflict.
	at := max(w.random.IntN(len(turns)), w.random.IntN(len(turns)))
	return fmt.Sprint(linesAboveTurns+at+1, "G"), turns[at]
}

// isUsersCommand tells a branch that starts with the user's shell command, and has no prompt to go back before.
func isUsersCommand(turn string) bool { return strings.Contains(turn, "!printf") }

// move goes to a random turn, with the files or without.
func (w *walk) move() {
	keys, turn := w.pickTurn()
	if keys == "" {
		return
	}
	key := oneOf(w, "r", "r", "r", "r", "R", "R", "R", "c", "<CR>")
	if isUsersCommand(turn) {
		key = "R"
	}
	before := w.depart()
	w.press(keys + key)
	w.answerQuestion(before)
	if key != "r" && key != "R" {
		if !w.checkMove(before, false) {
			w.t.Fatal("the conversation has not moved")
		}
		w.compareUnmoved(before.state, false)
		return
	}
	if !w.checkMove(before, true) {
		w.refused(before, w.wayBefore(turn, key))
		return
	}
	w.arrivedAt(before, turn)
	if key != "r" {
		return
	}
	// With several words, it is a prompt that came back and was sent anew.
	words := strings.Join(wordPattern.FindAllString(turn, -1), " ")
	if made, known := w.asked[words]; known && strings.Contains(w.text(made.file), made.word) {
		w.t.Fatalf("the rewind has left %s in %s: %q", made.word, made.file, w.text(made.file))
	}
	if w.random.IntN(2) == 0 {
		w.check()
		w.undoRewind()
		for file, text := range before.texts {
			if lost := missing(text, w.text(file)); len(lost) > 0 {
				w.t.Fatalf("undoing the rewind has not brought %s back to %s: %q", lost, file, w.text(file))
			}
		}
	}
}

func (w *walk) undoRewind() {
	before := w.depart()
	w.run("Pi rewind undo")
	w.answerQuestion(before)
	arrived := w.checkMove(before, true)
	past := w.history()
	if len(past.rewinds) == 0 || !arrived && w.now.State != "idle" {
		w.compareUnmoved(before.state, false)
		return
	}
	last := past.rewinds[len(past.rewinds)-1]
	deltas, worst := way(past.stage, last.to)
	deltas = append(deltas, reversed(last.deltas)...)
	if !arrived {
		w.refused(before, deltas)
		return
	}
	w.arrived(before, deltas, worst)
	past.stage = last.from
	past.rewinds = past.rewinds[:len(past.rewinds)-1]
}

// answerQuestion goes on with a rewind that passes a call which is not covered.
func (w *walk) answerQuestion(before *departure) {
	w.rest()
	if open := w.Pickers().Open(); len(open) > 0 {
		before.asked = true
		w.note("(" + open[0].Title + ")")
		w.Must(w.Pickers().Choose(w.t.Context(), "Rewind the rest"))
		w.rest()
	}
}

// checkMove sees that only the agent's words came or went, and only if the conversation moved too.
func (w *walk) checkMove(before *departure, withFiles bool) (arrived bool) {
	arrived = w.storedMoves() > before.moves
	var changed []string
	for _, file := range files {
		came := missing(w.text(file), before.texts[file])
		// A buffer that had not followed its file does so now.
		came = slices.DeleteFunc(came, func(word string) bool { return w.conflicts[file] && strings.Contains(before.disk[file], word) })
		for _, word := range came {
			w.moved[word] = true
		}
		changed = slices.Concat(changed, came, missing(before.texts[file], w.text(file)))
	}
	w.note(fmt.Sprintf("(arrived: %t, came or went: %s)", arrived, changed))
	for _, word := range changed {
		if !arrived || !withFiles || !isAgents(word) {
			w.t.Fatalf("%s must not come or go: the files were %q and are %q", word, before.texts, w.texts())
		}
	}
	return arrived
}

func (w *walk) texts() map[string]string {
	texts := map[string]string{}
	for _, file := range files {
		texts[file] = w.text(file)
	}
	return texts
}

func (w *walk) storedMoves() int { return strings.Count(w.stored(), `"customType":"pivi-move"`) }
