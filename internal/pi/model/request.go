package model

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"
)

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
	// Model is the name of the model, as Name gives it.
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
	// Problem says why the script could not answer as it was written.
	Problem string `json:"-"`
	// HTTP is nil unless the request came over the wire.
	HTTP *HTTP `json:"-"`
}

// HTTP is a request as it arrived.
type HTTP struct {
	Header  http.Header
	Payload []byte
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
