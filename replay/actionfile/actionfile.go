// Package actionfile reads a JSON list of replay actions.
package actionfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"pivi/replay"
)

const maxBytes = 16 << 20

// Read returns the actions, all valid. An error names the action, counted from 1, and its line.
func Read(file io.Reader) ([]replay.Action, error) {
	data, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxBytes {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", maxBytes>>20)
	}
	if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return nil, errors.New("it is not UTF-8 text: save it as UTF-8")
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	list := json.NewDecoder(bytes.NewReader(data))
	if opening, _ := list.Token(); opening != json.Delim('[') {
		return nil, fmt.Errorf(`it must be a JSON list, such as [{"type": "key", "key": "enter"}], but %s`, describeStart(data))
	}
	var actions []replay.Action
	for list.More() {
		start := list.InputOffset()
		var action replay.Action
		if err := list.Decode(&action); err != nil {
			return nil, fmt.Errorf("action %d (line %d): %w", len(actions)+1, lineOfNextValue(data, start), explain(err))
		}
		actions = append(actions, action)
	}
	if _, err := list.Token(); err != nil {
		return nil, fmt.Errorf("after action %d: %w", len(actions), explain(err))
	}
	if end := list.InputOffset(); len(bytes.TrimSpace(data[end:])) > 0 {
		return nil, fmt.Errorf("line %d: there is more after the list's closing ]", lineOfNextValue(data, end))
	}
	return actions, nil
}

func describeStart(data []byte) string {
	if data = bytes.TrimSpace(data); len(data) == 0 {
		return "it is empty"
	}
	return fmt.Sprintf("it starts with %.20q", data)
}

func explain(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("bad JSON: it ends too soon; look for a missing quote, } or ]")
	}
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("bad JSON: %w (JSON has no comments, single quotes or trailing commas)", err)
	}
	return err
}

func lineOfNextValue(data []byte, offset int64) int {
	rest := bytes.TrimLeft(data[offset:], ", \t\r\n")
	return 1 + bytes.Count(data[:len(data)-len(rest)], []byte("\n"))
}
