package wire

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"
)

// payload has the fields of every format's request. They do not clash, so one reader serves them all.
type payload struct {
	Model  string
	Stream bool
	// System is Anthropic's, and Instructions and Input are those of the Responses API.
	System, Instructions parts
	Messages, Input      parts
	Tools                []json.RawMessage
}

// part is a message, an item of the Responses API, or a block in the content of either.
// It leaves out cache_control, which moves on with each request.
type part struct {
	Type, Role, Text, Thinking string
	Reasoning                  string `json:"reasoning_content"`
	Content, Summary, Output   parts

	// A call has a Name, and either Input or Arguments. Chat Completions puts them in a Function.
	ID, Name         string
	Input, Arguments json.RawMessage
	Function         *part
	ToolCalls        parts `json:"tool_calls"`

	// One of these is the id of the call that a result answers. A call of the Responses API has CallID too.
	CallID     string `json:"call_id"`
	ToolCallID string `json:"tool_call_id"`
	ToolUseID  string `json:"tool_use_id"`
	IsError    bool   `json:"is_error"`

	Source struct {
		MediaType string `json:"media_type"`
		Data      string
	}
	ImageURL json.RawMessage `json:"image_url"`
}

// parts may be written as a bare text.
type parts []part

func (p *parts) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte(`"`)) {
		return json.Unmarshal(data, (*[]part)(p))
	}
	*p = parts{{Type: "text"}}
	return json.Unmarshal(data, &(*p)[0].Text)
}

func (p part) isCall() bool {
	return p.Type == "tool_use" || p.Type == "function_call" || p.Function != nil
}

// call returns the tool and its arguments.
func (p part) call() (tool, arguments string) {
	if p.Function != nil {
		return p.Function.call()
	}
	// OpenAI has the JSON inside a string.
	if json.Unmarshal(p.Arguments, &arguments) == nil {
		return p.Name, arguments
	}
	return p.Name, string(p.Input)
}

// answers is empty unless the part is a tool's result.
func (p part) answers() string {
	if p.isCall() {
		return ""
	}
	return cmp.Or(p.CallID, p.ToolCallID, p.ToolUseID)
}

// text writes the part out as the model's extension does off the wire. spell is for a call's arguments.
func (p part) text(spell func(string) string) string {
	if p.isCall() {
		tool, arguments := p.call()
		return tool + " " + spell(arguments)
	}
	if _, url, found := strings.Cut(string(p.ImageURL), `"data:`); found {
		p.Source.MediaType, _, _ = strings.Cut(url, ";")
	}
	if p.Source.MediaType != "" {
		return "[" + p.Source.MediaType + "]"
	}
	var lines []string
	if own := cmp.Or(p.Text, p.Thinking, p.Reasoning); own != "" {
		lines = append(lines, own)
	}
	for _, inner := range []parts{p.Summary, p.Content, p.Output, p.ToolCalls} {
		for _, each := range inner {
			lines = append(lines, each.text(spell))
		}
	}
	return strings.Join(lines, "\n")
}
