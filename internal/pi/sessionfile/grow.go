// Package sessionfile finds and reads Pi's session files, and makes long ones out of recorded ones.
package sessionfile

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

type object = map[string]any

// Grow writes a session with the recording's header and exactly count messages: its prompts, answers and
// tool results, over and over. Each copy has fresh ids and call ids, and each prompt ends in "(round N)".
// A first round that is cut short makes up the number, so the session ends as the recording does.
func Grow(out io.Writer, recording []byte, count int) error {
	header, rest, _ := bytes.Cut(recording, []byte("\n"))
	lines, err := conversation(rest)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(out)
	if _, err := fmt.Fprintf(buffered, "%s\n", header); err != nil {
		return err
	}
	encoder := json.NewEncoder(buffered)
	encoder.SetEscapeHTML(false)
	var parent any
	written := 0
	for round := 1; written < count; round++ {
		length := (count-written-1)%len(lines) + 1
		for _, line := range lines[:length] {
			var entry object
			if err := json.Unmarshal(line, &entry); err != nil {
				return err
			}
			written++
			entry["id"] = fmt.Sprintf("%08x", written)
			entry["parentId"] = parent
			parent = entry["id"]
			mark(entry["message"], round)
			if err := encoder.Encode(entry); err != nil {
				return err
			}
		}
	}
	return buffered.Flush()
}

// conversation returns the lines that hold prompts, answers and tool results.
func conversation(entries []byte) ([][]byte, error) {
	var lines [][]byte
	for line := range bytes.Lines(entries) {
		var entry struct{ Message struct{ Role string } }
		if err := json.Unmarshal(line, &entry); err != nil {
			return nil, fmt.Errorf("the recording has a line that is no entry: %w", err)
		}
		if role := entry.Message.Role; role == "user" || role == "assistant" || role == "toolResult" {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return nil, errors.New("the recording has no messages")
	}
	return lines, nil
}

// mark tells a message apart from its copies in other rounds.
func mark(value any, round int) {
	message, _ := value.(object)
	if id, isResult := message["toolCallId"]; isResult {
		message["toolCallId"] = fmt.Sprintf("%s-%d", id, round)
	}
	blocks, _ := message["content"].([]any)
	for _, each := range blocks {
		switch block, _ := each.(object); {
		case block["type"] == "toolCall":
			block["id"] = fmt.Sprintf("%s-%d", block["id"], round)
		case block["type"] == "text" && message["role"] == "user":
			block["text"] = fmt.Sprintf("%s (round %d)", block["text"], round)
		}
	}
}
