package record

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"pivi/internal/feature"
)

// notBlocked is the result of a call that an extension should have stopped.
const notBlocked = "In the session an extension blocked this call."

// script writes the steps that add one reply to the model's script.
func (w *writer) script(reply *event) {
	w.requests++
	if reply.model != "" {
		w.Replies++
	}
	w.note(reply.remarks...)
	// The step puts an empty line between two.
	for paragraph := range strings.SplitSeq(reply.thinking, "\n\n") {
		if strings.TrimSpace(paragraph) != "" {
			w.step("Given", "the model thinks %s", w.quote(paragraph))
		}
	}
	if reply.stop == "error" {
		w.step("Given", "the model fails with %s", w.quote(cmp.Or(reply.failure, "Unknown error")))
		return
	}
	verb := "calls"
	if reply.text != "" || len(reply.calls) == 0 {
		w.stepWithText("Given", "the model replies", reply.text)
		verb = "also calls"
	}
	for _, call := range reply.calls {
		w.note(call.remarks...)
		w.stepWithDoc("Given", "the model "+verb+" "+w.quote(call.tool)+" with:", laidOut(call.arguments))
		verb = "also calls"
		w.answer(call)
	}
}

func (w *writer) answer(c *call) {
	if c.tool == "bash" {
		w.Commands++
	}
	if c.runs {
		if w.Ran++; !slices.Contains(w.Tools, c.tool) {
			w.Tools = append(w.Tools, c.tool)
		}
		return
	}
	w.Answered++
	if c.detailed {
		w.note("A recorded result has its text, but not its details, which an extension may draw or keep its state in.")
	}
	switch {
	case c.blocked:
		w.stepWithDoc("Given", "the call is not run, and returns:", notBlocked)
	case !c.failed:
		w.stepWithDoc("Given", "the call is not run, and returns:", c.result)
	default:
		// Only a failure with some text can be expected.
		if excerpt(c.result) == "" {
			c.result = "(no output)"
		}
		w.stepWithDoc("Given", "the call is not run, and fails with:", c.result)
	}
}

// laidOut puts each value of long arguments on a line of its own.
func laidOut(arguments string) string {
	var out bytes.Buffer
	_ = json.Compact(&out, []byte(arguments)) // They were read as JSON.
	if out.Len() <= 100 {
		return out.String()
	}
	// The margins of deep nesting would grow with the square of its depth.
	indent := "  "
	if strings.Count(arguments, "[")+strings.Count(arguments, "{") > feature.MaxLineBytes/100 {
		indent = ""
	}
	out.Reset()
	_ = json.Indent(&out, []byte(arguments), "", indent)
	return out.String()
}
