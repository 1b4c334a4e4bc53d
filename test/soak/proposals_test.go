package soak

import (
	"fmt"
	"regexp"
	"strings"

	"pivi/harness"
)

var anchorLine = regexp.MustCompile(`.*` + anchor + `.*`)

func (w *walk) switchReview() {
	w.reviewing = !w.reviewing
	w.run("Pi review " + map[bool]string{true: "on", false: "off"}[w.reviewing])
}

// releaseOrDecide lets something go on that waits: a held reply or command, or the hunks that show.
func (w *walk) releaseOrDecide() {
	streams, _ := w.Model().Streams()
	switch {
	case w.now.Review && (len(streams) == 0 || w.random.IntN(2) == 0):
		w.run("Pi review")
		key := oneOf(w, "ga", "ga", "gA", "gx", "gX")
		w.noteDecision(key)
		w.press(key)
	case w.commandWaits():
		w.releaseCommand()
	case len(streams) > 0:
		w.note("release")
		if !w.Model().ReleaseOldest() {
			w.t.Fatal("the held reply is gone")
		}
	}
}

// inlineEdit has a word added to the anchor's line, as that line is now.
func (w *walk) inlineEdit() {
	file := w.pickFile()
	word := w.word("inline")
	hold := w.random.IntN(2) == 0
	w.goToFile(file)
	w.rest()
	disk := w.now.disk[file]
	if hold {
		w.Model().Hold(word)
	}
	w.note(fmt.Sprintf("(%s, held: %t)", word, hold))
	w.Reply(harness.Reply{Text: fmt.Sprintf("```\n%s %s\n```", anchorLine.FindString(w.text(file)), word)})
	w.run("/" + anchor + "/Pi edit Extend")
	w.rest()
	if done := strings.Contains(w.text(file), word); done == (hold || w.reviewing) || w.now.disk[file] != disk {
		w.t.Fatalf("after the inline edit, %s has %q in its buffer and %q on disk", file, w.text(file), w.now.disk[file])
	}
}
