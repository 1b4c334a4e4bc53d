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

// move goes to a random turn, with the files or without.
func (w *walk) move() {
	w.run("Pi tree")
	w.rest()
	if w.now.Current != tree {
		return
	}
	turns := strings.Split(strings.TrimSuffix(w.now.Buffers[tree].Text, "\n"), "\n")[linesAboveTurns:]
	// The later of two: the further back, the likelier is a conflict.
	at := max(w.random.IntN(len(turns)), w.random.IntN(len(turns)))
	key := oneOf(w, "r", "r", "r", "R", "R", "c", "<CR>")
	before := w.texts()
	moves := w.storedMoves()
	if strings.Contains(turns[at], "!printf") {
		// A branch that starts with the user's shell command has no prompt to go back before.
		key = "R"
	}
	w.press(fmt.Sprint(linesAboveTurns+at+1, "G", key))
	arrived := w.checkMove(before, moves, key == "r" || key == "R")
	if !arrived {
		w.Must(w.Errors().Expect(w.t.Context(), "nothing was rewound"))
	}
	if !arrived || key != "r" {
		return
	}
	// With several words, it is a prompt that came back and was sent anew.
	words := strings.Join(wordPattern.FindAllString(turns[at], -1), " ")
	if made, known := w.asked[words]; known && strings.Contains(w.text(made.file), made.word) {
		w.t.Fatalf("the rewind has left %s in %s: %q", made.word, made.file, w.text(made.file))
	}
	if w.random.IntN(2) == 0 {
		w.undoRewind()
		for file, text := range before {
			if lost := missing(text, w.text(file)); len(lost) > 0 {
				w.t.Fatalf("undoing the rewind has not brought %s back to %s: %q", lost, file, w.text(file))
			}
		}
	}
}

func (w *walk) undoRewind() {
	before := w.texts()
	moves := w.storedMoves()
	w.run("Pi rewind undo")
	if !w.checkMove(before, moves, true) && strings.Contains(w.now.Buffers[transcript].Text, "nothing was rewound") {
		w.Must(w.Errors().Expect(w.t.Context(), "nothing was rewound"))
	}
}

// checkMove sees that only the agent's words came or went, and only if the conversation moved too.
func (w *walk) checkMove(before map[string]string, moves int, withFiles bool) (arrived bool) {
	w.rest()
	arrived = w.storedMoves() > moves
	var changed []string
	for _, file := range files {
		came := missing(w.text(file), before[file])
		// A buffer that had not followed the shell does so now.
		came = slices.DeleteFunc(came, func(word string) bool { return w.conflicts[file] && author(word) == "shell" })
		for _, word := range came {
			w.moved[word] = true
		}
		changed = slices.Concat(changed, came, missing(before[file], w.text(file)))
	}
	w.note(fmt.Sprintf("(arrived: %t, came or went: %s)", arrived, changed))
	for _, word := range changed {
		if !arrived || !withFiles || author(word) != "agent" {
			w.t.Fatalf("%s must not come or go: the files were %q and are %q", word, before, w.texts())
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
