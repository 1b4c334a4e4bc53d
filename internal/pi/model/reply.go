// Package model is the scripted model: a script of replies, served over a Unix socket to an
// extension that plays them through Pi's own faux provider. Package wire serves the same script over HTTP.
package model

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf16"
)

// Call is a tool call.
type Call struct {
	Tool string
	// Arguments is a JSON object.
	Arguments string
	// Result is nil if the tool is to run.
	Result *Result
}

// usualDeltaSize is about what a provider sends.
const usualDeltaSize = 12

// Reply is one answer of the model. It streams as thinking, then text, then calls.
type Reply struct {
	Thinking string
	Text     string
	Calls    []Call
	// Failure ends the reply with this provider error.
	Failure string
	// WhenSent keeps the reply for a request whose newest user message holds this text.
	WhenSent string
	// Model keeps the reply for the model with this Name.
	Model string
	// Usage is nil if the tokens are to be estimated.
	Usage *Usage
	// DeltaSize is the characters in a delta, if not the usual number.
	DeltaSize int
	// Fault is how the reply goes wrong on the wire.
	Fault Fault
}

// Usage is the tokens of one reply. Input leaves out those of the cache.
type Usage struct {
	Input      int `json:"input"`
	Output     int `json:"output"`
	CacheRead  int `json:"cacheRead"`
	CacheWrite int `json:"cacheWrite"`
}

// Fault is a failure of HTTP. Its zero value is none.
type Fault struct {
	// Status is sent in place of the reply, with a RetryAfter header if that is not empty.
	Status     int
	RetryAfter string
	// Cut ends the stream after the reply's text, and Stall leaves it open there.
	Cut, Stall bool
}

// String is empty if there is no fault.
func (f Fault) String() string {
	switch {
	case f.RetryAfter != "":
		return fmt.Sprintf("the status %d with retry-after %s", f.Status, f.RetryAfter)
	case f.Status != 0:
		return fmt.Sprintf("the status %d", f.Status)
	case f.Cut:
		return "a cut"
	case f.Stall:
		return "a stall"
	}
	return ""
}

func (r Reply) deltaSize() int { return cmp.Or(r.DeltaSize, usualDeltaSize) }

// Fails reports whether the reply ends in an error.
func (r Reply) Fails() bool { return r.Failure != "" || r.Fault != Fault{} }

// String describes the reply in one line.
func (r Reply) String() string {
	var parts []string
	if r.Text != "" || (len(r.Calls) == 0 && !r.Fails()) {
		parts = append(parts, fmt.Sprintf("the text %q", r.Text))
	}
	for _, call := range r.Calls {
		parts = append(parts, fmt.Sprintf("a call of %q", call.Tool))
	}
	if r.Failure != "" {
		parts = append(parts, fmt.Sprintf("the failure %q", r.Failure))
	}
	if r.Fault != (Fault{}) {
		parts = append(parts, r.Fault.String())
	}
	description := strings.Join(parts, " and ")
	if r.Model != "" {
		description += fmt.Sprintf(" of the model %q", r.Model)
	}
	if r.WhenSent != "" {
		description += fmt.Sprintf(" when sent %q", r.WhenSent)
	}
	return description
}

// The kinds of a reply's parts.
const (
	KindThinking = "thinking"
	KindText     = "text"
	KindCall     = "call"
)

// block is a part of a reply as the extension gets it. Text is what streams.
type block struct {
	Kind   string  `json:"kind"`
	Tool   string  `json:"tool,omitempty"`
	Text   string  `json:"text"`
	Result *Result `json:"result,omitempty"`
}

// position is a place in a reply: after so many UTF-16 units of a block. Block -1 is before all.
type position struct {
	Block int `json:"block"`
	Units int `json:"units"`
	bytes int
}

func (r Reply) blocks() []block {
	blocks := []block{}
	if r.Thinking != "" {
		blocks = append(blocks, block{Kind: KindThinking, Text: r.Thinking})
	}
	if r.Text != "" {
		blocks = append(blocks, block{Kind: KindText, Text: r.Text})
	}
	for _, call := range r.Calls {
		blocks = append(blocks, block{Kind: KindCall, Tool: call.Tool, Text: call.Arguments, Result: call.Result})
	}
	return blocks
}

// locate finds the end of the first occurrence of text. In a call's arguments the text may be
// written as it streams, or as it reads once decoded.
func (r Reply) locate(text string) (position, bool) {
	if text == "" {
		return position{Block: -1}, true
	}
	for i, part := range r.blocks() {
		spellings := []string{text}
		if part.Kind == KindCall {
			spellings = append(spellings, escaped(text))
		}
		for _, spelling := range spellings {
			if before, _, found := strings.Cut(part.Text, spelling); found {
				return position{Block: i, Units: len(utf16.Encode([]rune(before + spelling))), bytes: len(before + spelling)}, true
			}
		}
	}
	return position{}, false
}

func escaped(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // A string always encodes.
	return strings.TrimSuffix(strings.TrimPrefix(quoted.String(), `"`), "\"\n")
}

// compacted checks a call and strips the layout from its arguments, as a model would send them.
func (c Call) compacted() (Call, error) {
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(c.Arguments)); err != nil {
		return c, fmt.Errorf("the arguments of %q must be a JSON object: %w", c.Tool, err)
	}
	if !bytes.HasPrefix(compact.Bytes(), []byte("{")) {
		return c, fmt.Errorf("the arguments of %q must be a JSON object, not %s", c.Tool, &compact)
	}
	return Call{Tool: c.Tool, Arguments: compact.String(), Result: c.Result}, nil
}
