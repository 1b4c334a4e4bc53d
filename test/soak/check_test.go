package soak

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
)

//go:embed testdata/look.lua
var lookLua string

var wordPattern = regexp.MustCompile(`(typed|agent|inline|shell|tool)\d+x`)

func author(word string) string { return strings.TrimRight(word, "0123456789x") }

// missing returns the words of one text that are not in another.
func missing(from, in string) []string {
	return slices.DeleteFunc(wordPattern.FindAllString(from, -1), func(word string) bool { return strings.Contains(in, word) })
}

type buffer struct {
	Number  int    `msgpack:"number"`
	Text    string `msgpack:"text"`
	Unsaved bool   `msgpack:"unsaved"`
}

// state names buffers and windows by their file, or by their filetype if they are pivi's.
type state struct {
	State    string            `msgpack:"state"`
	Mode     string            `msgpack:"mode"`
	Current  string            `msgpack:"current"`
	Prompt   string            `msgpack:"prompt"`
	Windows  []string          `msgpack:"windows"`
	Buffers  map[string]buffer `msgpack:"buffers"`
	Failures []string          `msgpack:"failures"`
	// Review is true while hunks show, and Awaited while the session's run waits for a review.
	Review  bool `msgpack:"review"`
	Awaited bool `msgpack:"awaited"`
	// Sheet is true while a command's changes wait for their review, and SheetShows once it is their turn.
	Sheet      bool `msgpack:"sheet"`
	SheetShows bool `msgpack:"sheet_shows"`
	// Session is the file of the active one.
	Session string `msgpack:"session"`
	project snapshot
	// disk has LF for every line end.
	disk map[string]string
}

// until looks at the editor and the files until condition holds.
func (w *walk) until(condition func() error) {
	w.t.Helper()
	w.Must(w.Wait(w.t.Context(), func(ctx context.Context) error {
		w.now = state{disk: map[string]string{}}
		if err := w.Nvim().Lua(ctx, lookLua, &w.now); err != nil {
			return err
		}
		var err error
		if w.now.project, err = readSnapshot(w.Sandbox().Project()); err != nil {
			return err
		}
		for _, file := range files {
			w.now.disk[file] = strings.ReplaceAll(w.now.project[file].bytes, "\r\n", "\n")
		}
		return condition()
	}))
}

func (w *walk) check() {
	if len(w.now.Failures) > 0 {
		w.t.Fatalf("pivi has failures: %s", w.now.Failures)
	}
	w.observe()
	w.checkTyped()
	w.checkFiles()
	w.checkChange()
}

// text is what the user sees on opening the file.
func (w *walk) text(file string) string {
	if buffer, loaded := w.now.Buffers[file]; loaded {
		return buffer.Text
	}
	return w.now.disk[file]
}

func (w *walk) checkTyped() {
	messages := w.now.Prompt + w.queued() + w.stored()
	for word, place := range w.typed {
		if place == prompt && !strings.Contains(messages, word) {
			w.Must(fmt.Errorf("%s is not in the prompt, in Pi's queue or in a stored session", word))
		} else if place != prompt && !strings.Contains(w.text(place), word) {
			w.Must(fmt.Errorf("%s is gone from %s, which holds %q", word, place, w.text(place)))
		}
	}
}

func (w *walk) stored() string {
	var all strings.Builder
	for _, path := range w.Pis().SessionFiles() {
		content, err := os.ReadFile(path)
		w.Must(err)
		all.Write(content)
	}
	return all.String()
}

// queued is the last that the running Pi has said of its queue.
func (w *walk) queued() string {
	if w.busy() {
		for _, record := range slices.Backward(w.sessionPi().Records()) {
			if record.Type == "queue_update" {
				return string(record.Line)
			}
		}
	}
	return ""
}

func (w *walk) checkFiles() {
	for _, file := range files {
		if w.text(file) == w.now.disk[file] && !w.now.Buffers[file].Unsaved {
			delete(w.conflicts, file)
		} else if !w.now.Buffers[file].Unsaved && !w.conflicts[file] {
			w.Must(fmt.Errorf("%s has nothing unsaved, but its buffer is %q and its file %q", file, w.text(file), w.now.disk[file]))
		}
	}
	content, err := w.Sandbox().ReadFile("crlf.txt")
	w.Must(err)
	if strings.Count(string(content), "\n") != strings.Count(string(content), "\r\n") {
		w.Must(fmt.Errorf("crlf.txt has lost line ends: %q", content))
	}
}

// checkChange sees that the agent's change is in both buffer and file or in neither, as the model was told.
func (w *walk) checkChange() {
	if w.coming == nil {
		return
	}
	file := w.coming.file
	word := w.coming.word
	done := w.reportedDone(word)
	inBuffer := strings.Contains(w.text(file), word)
	onDisk := strings.Contains(w.now.disk[file], word)
	if inBuffer != done || onDisk != done || w.coming.due && !done {
		w.Must(fmt.Errorf("%s in %s: due %t, reported done %t, in the buffer %t, on disk %t", word, file, w.coming.due, done, inBuffer, onDisk))
	}
	if !w.busy() {
		w.note(fmt.Sprintf("(%s is done: %t)", word, done))
		w.coming = nil
	}
}

// reportedDone tells whether the model has been sent a success for the call that holds word.
func (w *walk) reportedDone(word string) bool {
	for _, request := range slices.Backward(w.Model().Requests()) {
		for i, result := range request.Messages[1:] {
			if message := request.Messages[i]; message.Role == "assistant" && strings.Contains(message.Text, word) {
				return result.Role == "toolResult" && !result.IsError
			}
		}
	}
	return false
}
