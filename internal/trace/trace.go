// Package trace is the stored story of one scenario. report/page/types.d.ts describes it to the page that shows it.
package trace

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"strings"
)

// Format is the version of a packed Trace.
const Format = 1

// Trace is what happened in a scenario. Times are milliseconds since it began.
type Trace struct {
	// Steps ends with the take-down, if there was a world to take down.
	Steps []Step `json:"steps"`
	// Screens holds each different screen once.
	Screens   []Screen  `json:"screens"`
	Requests  []Entry   `json:"requests"`
	Records   []Entry   `json:"records"`
	Events    []Entry   `json:"events"`
	Stderr    []Part    `json:"stderr"`
	Processes []Process `json:"processes"`
}

// Step is a step of the scenario, or its take-down, which has no keyword.
type Step struct {
	Keyword  string `json:"keyword"`
	Text     string `json:"text"`
	Argument string `json:"argument"`
	Location string `json:"location"`
	// Status is "pass", "fail" or "skipped".
	Status string  `json:"status"`
	Start  float64 `json:"start"`
	End    float64 `json:"end"`
	// Screen is an index into Screens, or -1.
	Screen int `json:"screen"`
}

// Screen is a frame as a picture and as text.
type Screen struct {
	SVG  string `json:"svg"`
	Text string `json:"text"`
}

// Entry is something that happened at a moment: a title, a summary beside it, and the whole in parts.
type Entry struct {
	At      float64 `json:"at"`
	Title   string  `json:"title"`
	Summary string  `json:"summary"`
	Parts   []Part  `json:"parts"`
}

// Part is a labelled text. One that is folded is seldom of interest.
type Part struct {
	Label  string `json:"label"`
	Text   string `json:"text"`
	Folded bool   `json:"folded,omitempty"`
}

// Process was alive after the last step.
type Process struct {
	Pid     int    `json:"pid"`
	Parent  int    `json:"parent"`
	Command string `json:"command"`
}

// Pack returns the trace as gzipped JSON, which is how a run holds it and how a browser reads it.
func (t *Trace) Pack() []byte {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	encoder := json.NewEncoder(zipper)
	encoder.SetEscapeHTML(false)
	// Plain data always encodes, and a Buffer takes every write.
	_ = encoder.Encode(t)
	_ = zipper.Close()
	return packed.Bytes()
}

// Clip keeps about limit bytes of a text, from both its ends, and says how much is left out.
func Clip[Text string | []byte](text Text, limit int) string {
	cut := len(text) - limit
	if cut <= 0 {
		return string(text)
	}
	head := string(text[:limit/2])
	tail := string(text[limit/2+cut:])
	return fmt.Sprintf("%s\n[%d bytes left out]\n%s", strings.ToValidUTF8(head, ""), cut, strings.ToValidUTF8(tail, ""))
}

// Ends converts at most limit items, from both ends of a list. gap stands for the rest, given the first of them.
func Ends[Item, Out any](items []Item, limit int, convert func(Item) Out, gap func(first Item, note string) Out) []Out {
	out := []Out{}
	cut := len(items) - limit
	for i := 0; i < len(items); i++ {
		if cut > 0 && i == limit/3 {
			out = append(out, gap(items[i], fmt.Sprintf("[%d left out]", cut)))
			i += cut
		}
		out = append(out, convert(items[i]))
	}
	return out
}
