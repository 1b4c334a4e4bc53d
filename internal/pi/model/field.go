package model

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Plainly gives the names and values in JSON, one to a line, with nothing escaped.
func Plainly(encoded string) string {
	decoder := json.NewDecoder(strings.NewReader(encoded))
	decoder.UseNumber()
	var lines []string
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		if token == nil {
			token = "null"
		}
		if _, punctuation := token.(json.Delim); !punctuation {
			lines = append(lines, fmt.Sprint(token))
		}
	}
	return strings.Join(lines, "\n")
}

// Field returns the JSON at a dotted path in the payload. A list counts from 0, or back from -1.
// The error says what there is in place of it.
func (h HTTP) Field(path string) (json.RawMessage, error) {
	value := json.RawMessage(h.Payload)
	place := "the payload"
	keys := strings.Split(path, ".")
	for i, key := range keys {
		var fields map[string]json.RawMessage
		var items []json.RawMessage
		switch {
		case json.Unmarshal(value, &fields) == nil && fields != nil:
			if value = fields[key]; value == nil {
				return nil, fmt.Errorf("%s has the fields %q", place, slices.Sorted(maps.Keys(fields)))
			}
		case json.Unmarshal(value, &items) == nil && items != nil:
			at, err := strconv.Atoi(key)
			if err != nil || at < -len(items) || at >= len(items) {
				return nil, fmt.Errorf("%s is a list of %d", place, len(items))
			}
			value = items[(at+len(items))%len(items)]
		default:
			return nil, fmt.Errorf("%s is %.200s", place, value)
		}
		place = strconv.Quote(strings.Join(keys[:i+1], "."))
	}
	return value, nil
}
