package soak

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"pivi/harness"
)

const (
	prompt     = "pivi-prompt"
	transcript = "pivi"
	toNormal   = `<C-\><C-N>`
)

// step is one thing that can happen, with its weights between runs and while one waits.
type step struct {
	name       string
	idle, busy int
	take       func(*walk)
}

var allSteps = []step{
	{"type in a file", 12, 14, (*walk).typeInFile},
	{"type on", 3, 3, (*walk).typeOn},
	{"type in the prompt", 4, 3, (*walk).typeInPrompt},
	{"undo", 7, 4, (*walk).undo},
	{"save", 7, 8, (*walk).save},
	{"type in another file", 4, 0, (*walk).typeInOtherFile},
	{"shell command", 16, 0, (*walk).shellCommand},
	{"Lua command", 4, 0, (*walk).luaCommand},
	{"command beside an edit", 5, 0, (*walk).commandBesideEdit},
	{"held command", 7, 0, (*walk).heldCommand},
	{"agent edit", 8, 0, func(w *walk) { w.agentChange(false) }},
	{"held agent edit", 9, 0, func(w *walk) { w.agentChange(true) }},
	{"release or decide", 5, 24, (*walk).releaseOrDecide},
	{"switch review", 6, 1, (*walk).switchReview},
	{"inline edit", 6, 2, (*walk).inlineEdit},
	{"move in the tree", 24, 0, (*walk).move},
	{"undo a rewind", 4, 0, (*walk).undoRewind},
	{"take back", 6, 0, (*walk).takeBack},
	{"the user's shell", 4, 0, (*walk).usersShell},
	{"send", 3, 7, (*walk).send},
	{"send and interrupt", 2, 1, (*walk).sendAndInterrupt},
	{"abort", 1, 2, func(w *walk) { w.run("Pi abort") }},
	{"restart", 2, 2, func(w *walk) { w.run(oneOf(w, "Pi restart", "Pi restart", "Pi reload", "Pi stop")) }},
	{"kill Pi", 1, 4, (*walk).killPi},
	{"kill Neovim", 1, 1, (*walk).killEditor},
	{"kill Neovim in a rewind", 4, 0, (*walk).killInRewind},
	{"close a window", 3, 3, (*walk).closeWindow},
	{"delete a buffer", 2, 2, (*walk).deleteBuffer},
}

// change is an edit or a write of the agent's, which adds a word to a file.
type change struct {
	file, word string
	// due is set if pivi has no reason to refuse it.
	due bool
}

// pickFile prefers the file that the agent is about to change.
func (w *walk) pickFile() string {
	if w.coming != nil && w.random.IntN(4) > 0 {
		return w.coming.file
	}
	return oneOf(w, files...)
}

func (w *walk) goToFile(file string) {
	at := slices.Index(w.now.Windows, file)
	if at >= 0 {
		w.run(fmt.Sprint(at+1, "wincmd w"))
	} else if at = slices.IndexFunc(w.now.Windows, func(name string) bool { return name != prompt && name != transcript }); at >= 0 {
		w.run(fmt.Sprint(at+1, "wincmd w | edit ", file))
	} else {
		w.run("topleft split " + file)
	}
}

func (w *walk) goToPrompt() {
	w.run("Pi")
	w.press(toNormal)
}

// typeInFile stays in Insert mode, so that an edit can land in the middle of an insertion.
func (w *walk) typeInFile() {
	file := w.pickFile()
	w.goToFile(file)
	w.press(oneOf(w, "Go", "ggO", "/"+anchor+"<CR>A ") + w.typedWord(file))
}

func (w *walk) typeOn() {
	if w.now.Mode != "i" || w.now.Current != prompt && !slices.Contains(files, w.now.Current) {
		w.typeInFile()
		return
	}
	w.press("<End> " + w.typedWord(w.now.Current))
}

func (w *walk) typeInPrompt() {
	w.goToPrompt()
	w.press(oneOf(w, "GA ", "Go") + w.typedWord(prompt))
}

func (w *walk) undo() {
	place := oneOf(w, w.pickFile(), w.pickFile(), w.pickFile(), prompt)
	if place == prompt {
		w.goToPrompt()
	} else {
		w.goToFile(place)
	}
	w.rest()
	w.check()
	before := w.now.Buffers[place].Text
	w.press("u")
	w.rest()
	after := w.now.Buffers[place].Text
	steps := map[string]bool{}
	for _, word := range missing(before, after) {
		delete(w.typed, word)
		switch {
		case w.moved[word]:
			steps["move"] = true
		case author(word) == "typed":
			steps["typing"] = true
		case author(word) != "shell" && author(word) != "tool":
			steps[word] = true
		}
	}
	if len(steps) > 1 {
		w.t.Fatalf("one undo took back more than one edit: %q became %q", before, after)
	}
	back := missing(after, before)
	maps.DeleteFunc(w.asked, func(_ string, made change) bool { return slices.Contains(back, made.word) })
}

// save keeps the user's side of a conflict.
func (w *walk) save() {
	file := w.pickFile()
	w.goToFile(file)
	w.saved = file
	if w.conflicts[file] {
		w.run("write!")
	} else {
		w.run(oneOf(w, "write", "write", "write | edit", "write | bdelete"))
	}
}

// ask returns the word of its prompt.
func (w *walk) ask(reply harness.Reply) string {
	for _, called := range reply.Calls {
		w.note(called.Tool + called.Arguments)
	}
	w.Reply(reply)
	word := w.typedWord(prompt)
	w.run("Pi ask " + word)
	return word
}

func (w *walk) agentChange(hold bool) {
	file := w.pickFile()
	word := w.word("agent")
	w.coming = &change{file: file, word: word, due: !hold && !w.reviewing && !w.conflicts[file]}
	reply := editCall(file, anchor, oneOf(w, anchor+" "+word, word+"\n"+anchor))
	if w.random.IntN(3) == 0 {
		// A model that has the file as it is on disk now, and writes all of it.
		content := w.now.disk[file] + word + "\n"
		if file == "crlf.txt" {
			content = strings.ReplaceAll(content, "\n", "\r\n")
		}
		reply = call("write", object{"path": file, "content": content})
		// Only a write over what the model has read is due.
		if w.coming.due = w.coming.due && !w.now.Buffers[file].Unsaved; w.coming.due {
			w.Reply(call("read", object{"path": file}))
		}
	}
	if hold {
		w.Model().Hold(word)
	}
	w.await(&answer{words: []string{word}})
	w.asked[w.ask(reply)] = *w.coming
}

// usersShell makes a change of the user's, which no rewind may take back.
func (w *walk) usersShell() {
	file := w.pickFile()
	ending := `\n`
	if file == "crlf.txt" {
		ending = `\r\n`
	}
	word := w.word("shell")
	command := fmt.Sprintf("printf '%s%s' >> %s", word, ending, file)
	if w.random.IntN(2) == 0 {
		// As formatters do it: the file is a new one afterwards.
		command = fmt.Sprintf("%s && cp %s new && mv new %[2]s", command, file)
	}
	conflict := w.now.Buffers[file].Unsaved
	w.run("Pi bash " + command)
	w.until(func() error {
		if !strings.Contains(w.now.disk[file], word) {
			return fmt.Errorf("the shell has not written %s", word)
		}
		return nil
	})
	w.conflicts[file] = conflict
}

// send steers or queues a follow-up while the reply is held.
func (w *walk) send() {
	if w.random.IntN(3) == 0 {
		w.run(oneOf(w, "Pi steer ", "Pi follow-up ") + w.typedWord(prompt))
		return
	}
	w.typeInPrompt()
	w.press(oneOf(w, "<C-s>", "<M-CR>"))
}

// sendAndInterrupt gives Pi no time to answer between the two.
func (w *walk) sendAndInterrupt() {
	w.typeInPrompt()
	w.press("<C-s><Cmd>Pi " + oneOf(w, "abort", "abort", "restart", "reload", "stop") + "<CR>")
}

func (w *walk) closeWindow() {
	at := w.random.IntN(len(w.now.Windows))
	switch name := w.now.Windows[at]; {
	case len(w.now.Windows) == 1:
	case (name == prompt || name == transcript) && w.random.IntN(2) == 0:
		w.run(fmt.Sprint(at+1, "wincmd w"))
		w.press("q")
	default:
		w.run(fmt.Sprint(at+1, oneOf(w, "close", "close", "only")))
	}
}

func (w *walk) deleteBuffer() {
	name := oneOf(w, w.pickFile(), prompt, transcript)
	buffer, loaded := w.now.Buffers[name]
	if !loaded || buffer.Unsaved {
		return
	}
	w.run(fmt.Sprint(oneOf(w, "bdelete ", "bwipeout "), buffer.Number))
	if name == prompt {
		// The draft is out of sight until the prompt opens again.
		w.goToPrompt()
	}
}
