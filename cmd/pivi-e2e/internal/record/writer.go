package record

import (
	"cmp"
	"slices"
	"strings"

	"pivi/cmd/pivi-e2e/internal/record/rebuild"
	"pivi/internal/feature"
)

// writer turns events into steps. It goes run by run: the replies, the prompt that starts them, and the checks.
// Where something happens during a run, such as a steer, a held reply divides the run.
type writer struct {
	page
	Recording
	options Options
	events  []*event
	retries bool

	model, level string
	// requests counts the scripted replies, and turns the prompts and commands that a compaction would sum up.
	requests, turns int
	// answered means that the conversation ends in a reply's text.
	answered bool

	// start writes the steps that set the scripted replies going, and unchecked are those replies.
	start     func()
	unchecked []*event
	checked   map[string]bool
}

func write(talk *conversation, standIns []string, options Options) *Recording {
	w := &writer{page: page{noted: map[string]int{}}, options: options, events: talk.events, retries: retries(talk.events), checked: map[string]bool{}}
	first := talk.events[slices.IndexFunc(talk.events, func(e *event) bool { return e.kind == prompted })]
	w.write("Feature: " + cmp.Or(oneLine(talk.name, 80), "A recorded session") + "\n")
	w.write("  `pivi-e2e record` wrote this from a session. Comments say what it could not reproduce.\n\n")
	title, _, _ := strings.Cut(strings.TrimSpace(first.text), "\n")
	w.write("  Scenario: " + oneLine(title, 80) + "\n")
	w.note(talk.remarks...)
	w.setUp(standIns)
	for at := 0; at < len(w.events); at++ {
		switch e := w.events[at]; e.kind {
		case prompted, replied:
			at = w.run(at)
		case commanded:
			w.command(e)
		case compacted:
			w.compaction(e)
		case injected, remarked:
			w.note(e.remarks...)
		}
	}
	w.Feature, w.Notes = w.text.String(), w.notes
	return &w.Recording
}

func (w *writer) lay(file rebuild.File) {
	if file.Changed {
		w.note("A file had changed outside Pi's edits, as by a shell command. It is written again as the next call met it.")
	}
	if file.Partial {
		w.note("The session shows only a part of a file. Its other lines are empty or missing here.")
	}
	w.file(file.Path, file.Content)
}

// run writes the run that begins at an event, and returns the place of its last.
func (w *writer) run(at int) int {
	w.paragraph()
	prompt := w.events[at]
	if prompt.kind == replied {
		prompt = &event{text: "Go on.", remarks: []string{"The model went on with no prompt, as after an error or an extension's message. Here a prompt makes it."}}
		if at--; at >= 0 && w.events[at].kind == injected && strings.TrimSpace(w.events[at].text) != "" {
			prompt.text = w.events[at].text
		}
	}
	first := following(w.events, at)
	w.start = func() {
		if first != nil {
			w.switchFor(first)
		}
		w.stepWithText("When", "Pi is prompted with", w.asText(prompt))
	}
	w.Prompts++
	w.turns++
	if first == nil || first.kind != replied {
		w.reply(&event{stop: "aborted", remarks: []string{"A prompt has no reply in the session, and is aborted here."}}, nil)
		return at
	}
	for goesOn := true; goesOn; {
		for at++; w.events[at].kind != replied; at++ {
			w.duringRun(w.events[at])
		}
		reply := w.events[at]
		steers, next := w.steersAfter(at)
		w.reply(reply, steers)
		goesOn = next != nil && (len(reply.calls) > 0 || (reply.stop == "error" && w.retries))
		if !goesOn && reply.stop != "aborted" {
			w.endRun(reply)
		}
	}
	return at
}

// ownCommands are those that Pi has in RPC mode. The Pi of an older session may have sent one to the model.
var ownCommands = []string{"mcp", "llama"}

// asText notes what is lost of a prompt, and keeps Pi from taking it for a command.
func (w *writer) asText(prompt *event) string {
	w.note(prompt.remarks...)
	word, _, _ := strings.Cut(prompt.text, " ")
	if name, found := strings.CutPrefix(word, "/"); found && (slices.Contains(ownCommands, name) || w.options.mentions(name)) {
		w.note("A prompt went to the model, but could be a command here. A space before it keeps it text.")
		return " " + prompt.text
	}
	return prompt.text
}

// steersAfter returns the prompts that were queued while a reply's calls ran, and the reply that came next in its run.
func (w *writer) steersAfter(at int) (steers []*event, next *event) {
	reply := w.events[at]
	for _, e := range w.events[at+1:] {
		switch {
		case e.kind == replied:
			return steers, e
		case e.kind != prompted:
		// A later prompt began a run of its own: a tool had ended this one, or Pi had gone.
		case len(reply.calls) == 0 || e.time > reply.time:
			return nil, nil
		default:
			steers = append(steers, e)
		}
	}
	return nil, nil
}

func (w *writer) duringRun(e *event) {
	switch e.kind {
	case compacted:
		w.note("A compaction during a run is left out.")
	case commanded:
		w.note("A shell command of the user's during a run is left out.")
	case remarked:
		w.note(e.remarks...)
	case prompted, replied, injected:
	}
}

// reply scripts one, and holds it if something must happen first.
func (w *writer) reply(reply *event, steers []*event) {
	changed := slices.DeleteFunc(slices.Clone(reply.turn.Before), func(file rebuild.File) bool { return !file.Changed })
	held := len(changed) > 0 || len(steers) > 0 || reply.stop == "aborted"
	if said := cmp.Or(strings.TrimSpace(reply.text), strings.TrimSpace(reply.thinking)); reply.stop == "aborted" && lastWords(said) != "" {
		w.step("Given", "the model holds its next reply after %s", feature.Quote(lastWords(said)))
	} else if held {
		w.step("Given", "the model holds its next reply")
	}
	w.script(reply)
	if held {
		w.play("the model is holding")
		for _, file := range changed {
			w.lay(file)
		}
		for _, steer := range steers {
			w.step("When", "Pi is steered with %s", w.quote(w.asText(steer)))
			w.Prompts++
			w.turns++
		}
		w.start = func() { w.step("When", "the model is released") }
	}
	w.answered = false
	if reply.stop == "aborted" {
		w.step("When", "Pi is aborted")
		w.step("Then", "Pi is idle")
	} else {
		w.unchecked = append(w.unchecked, reply)
	}
}

// lastWords is the end of a text, as far as it is spelt the same in a step.
func lastWords(text string) string {
	pieces := feature.Pieces(text[strings.LastIndexByte(text, '\n')+1:], 60)
	if words := strings.Join(pieces[max(len(pieces)-2, 0):], ""); feature.Writable(text) == text && len(text) <= maxQuoted {
		return words
	}
	return ""
}

func (w *writer) endRun(last *event) {
	// Only a tool of an extension's can end a run by itself.
	ends := !slices.ContainsFunc(last.calls, func(c *call) bool { return !c.runs || isBuiltIn(c.tool) })
	if len(last.calls) > 0 && (!ends || !w.options.mentions(terminateWord)) {
		w.script(&event{remarks: []string{"The session has no reply after these calls, so an empty one ends the run."}})
	}
	w.play("Pi is idle")
	w.step("Then", "the model was called %d %s", w.requests, plural(w.requests, "time"))
	w.answered = last.stop != "error" && len(last.calls) == 0 && last.text != ""
}

func plural(count int, word string) string {
	if count == 1 {
		return word
	}
	return word + "s"
}

// play sets the scripted replies going, and checks what they did up to the step that waits for their end.
func (w *writer) play(end string) {
	w.start()
	w.checkResults()
	w.step("Then", "%s", end)
	w.checkFiles()
	w.unchecked = nil
}

func (w *writer) command(e *event) {
	if !w.options.runs["bash"] || strings.TrimSpace(e.text) == "" {
		w.note("A shell command of the user's is left out; --run bash would run it.")
		w.write("    #   !" + oneLine(e.text, 200) + "\n")
		return
	}
	w.step("When", "Pi runs the user's command %s", w.quote(e.text))
	w.turns++
	w.answered = false
}

// compaction keeps only the last reply. Pi then asks for a summary of the earlier turns, and for one of the last turn.
func (w *writer) compaction(e *event) {
	if !w.answered || w.turns < 2 || w.options.mentions("session_before_compact") {
		w.note("A compaction is left out, since the session does not tell which requests it would make here.")
		return
	}
	w.paragraph()
	w.note("A compaction has its recorded summary, but keeps only the last reply.")
	w.script(&event{text: cmp.Or(strings.TrimSpace(e.text), "(no summary)")})
	w.script(&event{text: "(the last turn)"})
	w.step("When", "Pi compacts the session")
	w.step("Then", "Pi is idle")
	w.turns, w.answered = 1, false
}
