package soak

import (
	"fmt"
	"slices"
	"strings"
)

const changesPage = "pivi-changes"

// typeInOtherFile changes a file that the agent may have made, and may move or remove. Its buffer may stay loaded.
func (w *walk) typeInOtherFile() {
	choices := otherTexts(w)
	if len(choices) == 0 {
		return
	}
	file := oneOf(w, choices...)
	if stale, loaded := w.now.Buffers[file]; loaded {
		w.run(fmt.Sprint("bwipeout ", stale.Number))
	}
	w.run("tabedit " + file)
	w.press(oneOf(w, "Go", "ggo") + w.word("typed"))
	w.run("write | " + oneOf(w, "bwipeout", "tabclose"))
}

// takeBack takes a random hunk or file back in :Pi changes. From then on that counts as a change of the user's.
func (w *walk) takeBack() {
	w.run("Pi changes")
	w.rest()
	w.observe()
	if w.now.Current != changesPage {
		return
	}
	lines := strings.Split(strings.TrimSuffix(w.now.Buffers[changesPage].Text, "\n"), "\n")
	before := w.depart()
	at := w.random.IntN(len(lines))
	w.press(fmt.Sprint(at+1, "G", oneOf(w, "gx", "gX")))
	w.note(fmt.Sprintf("(on %q)", lines[at]))
	w.rest()
	if w.Screen().Reads("nothing was changed") {
		w.Must(w.Errors().Expect(w.t.Context(), "nothing was changed"))
		w.compareUnmoved(before.state, false)
	}
	w.checkTakenBack(before)
	w.press("q")
	// So that the next refusal is told from this one.
	w.run("echo ''")
}

func (w *walk) checkTakenBack(before *departure) {
	changed := slices.DeleteFunc(before.project.differences(w.now.project), func(path string) bool {
		return delta{from: before.project[path], to: w.now.project[path]}.isOfFolder()
	})
	w.note(fmt.Sprint("changed ", changed))
	// A file that was renamed has two paths.
	if len(changed) > 2 {
		w.t.Fatalf("taking back one file has changed %s", changed)
	} else if len(changed) > 0 {
		w.tally[takenBack]++
	}
	for _, file := range files {
		gone := missing(before.texts[file], w.text(file))
		if came := missing(w.text(file), before.texts[file]); len(came) > 0 || slices.ContainsFunc(gone, isUsers) {
			w.t.Fatalf("taking back has turned %q into %q", before.texts[file], w.text(file))
		}
	}
}

func isUsers(word string) bool { return !isAgents(word) }
