// Package pirpc speaks Pi's RPC mode: JSON records, one to a line, on standard input and output.
package pirpc

import (
	"bytes"
	"encoding/json"
	"regexp"
)

// maxRecordStarts bounds the search for a record behind noise, which decodes the line once for each try.
const maxRecordStarts = 8

var recordStart = regexp.MustCompile(`\{"(id|type)":`)

// Record is one line in either direction, with the fields that steer a conversation.
// Everything else is in Raw.
type Record struct {
	// Type is empty for a line that is not a record.
	Type string `json:"type"`
	// ID is JSON as it was written: clients use both strings and numbers.
	ID json.RawMessage `json:"id"`

	// Of a response.
	Command string          `json:"command"`
	Success bool            `json:"success"`
	Data    json.RawMessage `json:"data"`
	// Of a response or an extension_error.
	Error string `json:"error"`

	// Of a tool's start and end.
	ToolCallID string `json:"toolCallId"`
	ToolName   string `json:"toolName"`

	// Of an extension_ui_request.
	Method  string   `json:"method"`
	Title   string   `json:"title"`
	Options []string `json:"options"`
	Timeout float64  `json:"timeout"`

	// Of a message's start and end.
	Message struct {
		Role string `json:"role"`
	} `json:"message"`

	// Of a message_update.
	Update struct {
		Type string `json:"type"`
	} `json:"assistantMessageEvent"`

	// Raw is the line without its line feed.
	Raw []byte `json:"-"`
}

// Parse reads one line. It keeps line, which must not change afterwards.
func Parse(line []byte) Record {
	record := Record{Raw: bytes.TrimSuffix(line, []byte("\n"))}
	// A field of an unexpected type is skipped, and the others are still filled.
	_ = json.Unmarshal(record.Raw, &record)
	if record.Type != "" {
		return record
	}
	// An extension that writes to descriptor 1 without a line feed puts its text before a record.
	for _, start := range recordStart.FindAllIndex(record.Raw, maxRecordStarts) {
		behind := Record{Raw: record.Raw}
		if _ = json.Unmarshal(record.Raw[start[0]:], &behind); behind.Type != "" {
			return behind
		}
	}
	return record
}

// IsDialog reports whether Pi waits for an extension_ui_response to this record.
func (r Record) IsDialog() bool {
	switch r.Method {
	case "select", "confirm", "input", "editor":
		return r.Type == "extension_ui_request"
	}
	return false
}

// Text returns the message of a prompt, a steer, a follow-up or a dialog.
func (r Record) Text() string {
	var fields struct {
		Message string `json:"message"`
	}
	_ = json.Unmarshal(r.Raw, &fields)
	return fields.Message
}
