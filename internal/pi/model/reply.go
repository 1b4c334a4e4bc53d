// Package model is the scripted model: a script of replies, served over a Unix socket to an
// extension that plays them through Pi's own faux provider.
package model

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf16"
)

// Call is a tool call.
type Call struct {
	Tool string
	// Arguments is a JSON object.
	Arguments string
}

// Reply is one answer of the model. It streams as thinking, then text, then calls.
type Reply struct {
	Thinking string
	Text     string
	Calls    []Call
	// Failure ends the reply with this provider error.
	Failure string
	// WhenSent keeps the reply for a request whose newest user message holds this text.
	WhenSent string
}

// String describes the reply in one line.
func (r Reply) String() string {
	var parts []string
	if r.Text != "" || (len(r.Calls) == 0 && r.Failure == "") {
		parts = append(parts, fmt.Sprintf("the text %q", r.Text))
	}
	for _, call := range r.Calls {
		parts = append(parts, fmt.Sprintf("a call of %q", call.Tool))
	}
	if r.Failure != "" {
		parts = append(parts, fmt.Sprintf("the failure %q", r.Failure))
	}
	description := strings.Join(parts, " and ")
	if r.WhenSent != "" {
		description += fmt.Sprintf(" when sent %q", r.WhenSent)
	}
	return description
}

// Message is one message of a request. Text has thinking, calls and images written out.
type Message struct {
	// Role is "user", "assistant" or "toolResult".
	Role string `json:"role"`
	Text string `json:"text"`
	// Plain is Text with the arguments of its calls as they read, not as JSON. It is empty if there are no calls.
	Plain string `json:"plain"`
	// Digest stands for all of the content, an image's bytes too.
	Digest string `json:"digest"`
	// Tool and IsError belong to a tool result.
	Tool    string `json:"tool"`
	IsError bool   `json:"isError"`
}

// Request is one call of the model.
type Request struct {
	// Pid is the Pi that called.
	Pid int `json:"pid"`
	// Model is "one" or "two".
	Model string `json:"model"`
	// Thinking is the thinking level, or empty when it is off.
	Thinking string    `json:"thinking"`
	System   string    `json:"system"`
	Tools    []string  `json:"tools"`
	Messages []Message `json:"messages"`
	// Prompt is the newest user message, with any note that an extension put after it.
	Prompt string `json:"prompt"`
	// Declarations has the names and texts in the declarations of Tools, one to a line.
	Declarations string `json:"declarations"`
	// ToolDigests stand for the whole declarations of Tools.
	ToolDigests []string `json:"toolDigests"`
	// Session is the id of the session whose agent called. A summary, or an extension's own call, has none.
	Session string `json:"session"`
	// Branch is the ids of the session's entries that lead to the call, from the last compaction on.
	Branch []string `json:"branch"`

	At time.Time `json:"-"`
	// Reply is nil if none was scripted.
	Reply *Reply `json:"-"`
}

// Text is all that the model read: the system prompt, then each message.
func (r Request) Text() string {
	parts := []string{r.System}
	for _, message := range r.Messages {
		parts = append(parts, message.Text)
	}
	return strings.Join(parts, "\n")
}

// Spellings returns Text, and if it has calls, also Text with their arguments as they read.
func (r Request) Spellings() []string {
	plain := r
	plain.Messages = slices.Clone(r.Messages)
	for i, message := range r.Messages {
		plain.Messages[i].Text = cmp.Or(message.Plain, message.Text)
	}
	return slices.Compact([]string{r.Text(), plain.Text()})
}

// block is a part of a reply as the extension gets it. Text is what streams.
type block struct {
	Kind string `json:"kind"`
	Tool string `json:"tool,omitempty"`
	Text string `json:"text"`
}

// position is a place in a reply: after so many UTF-16 units of a block. Block -1 is before all.
type position struct {
	Block int `json:"block"`
	Units int `json:"units"`
}

func (r Reply) blocks() []block {
	blocks := []block{}
	if r.Thinking != "" {
		blocks = append(blocks, block{Kind: "thinking", Text: r.Thinking})
	}
	if r.Text != "" {
		blocks = append(blocks, block{Kind: "text", Text: r.Text})
	}
	for _, call := range r.Calls {
		blocks = append(blocks, block{Kind: "call", Tool: call.Tool, Text: call.Arguments})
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
		if part.Kind == "call" {
			spellings = append(spellings, escaped(text))
		}
		for _, spelling := range spellings {
			if before, _, found := strings.Cut(part.Text, spelling); found {
				return position{Block: i, Units: len(utf16.Encode([]rune(before + spelling)))}, true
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
	return Call{Tool: c.Tool, Arguments: compact.String()}, nil
}
