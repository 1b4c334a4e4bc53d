package sample

import (
	"encoding/json"
	"slices"
)

// maxChoices bounds the work on a long enumeration.
const maxChoices = 32

// Calls returns the least arguments, and then fuller ones: with the optional properties too, once for each choice of a
// property such as "action". It fails only as Arguments does.
func Calls(parameters json.RawMessage) ([]string, error) {
	least, err := Arguments(parameters)
	if err != nil {
		return nil, err
	}
	calls := []string{least}
	for choice := range min(choices(parameters), maxChoices) {
		if full, err := (&maker{full: true, choice: choice}).arguments(parameters); err == nil && !slices.Contains(calls, full) {
			calls = append(calls, full)
		}
	}
	return calls, nil
}

// choices is the most that the schema itself, or one of its properties, offers.
func choices(parameters json.RawMessage) int {
	var root schema
	_ = json.Unmarshal(parameters, &root) // Any other has no choices.
	count := func(s schema) int { return max(1, len(s.list("enum")), len(s.list("anyOf")), len(s.list("oneOf"))) }
	most := count(root)
	for _, property := range schemaOf(root["properties"]) {
		most = max(most, count(schemaOf(property)))
	}
	return most
}
