// Package settings reads and compares Pi's settings.json. A setting's name has dots between its levels.
package settings

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Settings is the content of a file.
type Settings map[string]any

// Parse takes no content for no settings.
func Parse(content string) (parsed Settings, err error) {
	if content = strings.TrimPrefix(content, "\uFEFF"); content == "" {
		return nil, nil
	}
	if err := json.Unmarshal([]byte(content), &parsed); err != nil {
		return nil, fmt.Errorf("the settings are not a JSON object: %w", err)
	}
	return parsed, nil
}

// Get returns nil for a setting that is not there.
func (s Settings) Get(name string) any {
	if value, found := s[name]; found {
		return value
	}
	for key, value := range s {
		inner, _ := value.(map[string]any)
		if rest, below := strings.CutPrefix(name, key+"."); below {
			if found := Settings(inner).Get(rest); found != nil {
				return found
			}
		}
	}
	return nil
}

// Show writes a value as JSON.
func Show(value any) string {
	if value == nil {
		return "absent"
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // It came from JSON.
	return strings.TrimSpace(text.String())
}

// Change is a setting that differs between two files.
type Change struct {
	Name          string
	Before, After any
}

// String is the change as lines of a diff.
func (c Change) String() string {
	var lines []string
	if c.Before != nil {
		lines = append(lines, fmt.Sprintf("- %q: %s", c.Name, Show(c.Before)))
	}
	if c.After != nil {
		lines = append(lines, fmt.Sprintf("+ %q: %s", c.Name, Show(c.After)))
	}
	return strings.Join(lines, "\n")
}

// Diff lists the changes by name, at the deepest level that has one.
func Diff(before, after Settings) (changes []Change) {
	names := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		was, wasObject := before[name].(map[string]any)
		is, isObject := after[name].(map[string]any)
		if (wasObject || before[name] == nil) && (isObject || after[name] == nil) && len(was)+len(is) > 0 {
			for _, change := range Diff(was, is) {
				change.Name = name + "." + change.Name
				changes = append(changes, change)
			}
		} else if !reflect.DeepEqual(before[name], after[name]) {
			changes = append(changes, Change{name, before[name], after[name]})
		}
	}
	return changes
}
