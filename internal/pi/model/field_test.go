package model

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAFieldIsFoundAtItsPathAndNotBelow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.SampledFrom([]any{nil, false, "", 1.5, []any{}, map[string]any{}}).Draw(t, "leaf")
		leaf, _ := json.Marshal(value)
		var path string
		for _, key := range rapid.SliceOfN(rapid.SampledFrom([]any{"a", "0", 1, -2}), 1, 5).Draw(t, "keys") {
			if name, isName := key.(string); isName {
				value = map[string]any{name: value, "other": 0}
			} else {
				value = []any{"before", value, "after"}
			}
			path = strings.TrimSuffix(fmt.Sprint(key, ".", path), ".")
		}
		payload, _ := json.Marshal(value)
		found, err := HTTP{Payload: payload}.Field(path)
		if _, below := (HTTP{Payload: payload}).Field(path + ".0"); err != nil || string(found) != string(leaf) || below == nil {
			t.Fatalf("%s in %s gave %s (%v), and below it %v", path, payload, found, err, below)
		}
	})
}
