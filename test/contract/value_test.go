package contract

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// value is decoded JSON.
type value struct{ any }

func decode(raw []byte) (v value) {
	_ = json.Unmarshal(raw, &v.any) // What is not JSON reads as null.
	return v
}

// at follows a path such as "entries.0.id". A negative index counts from the end.
func (v value) at(path string) value {
	for key := range strings.SplitSeq(path, ".") {
		object, _ := v.any.(map[string]any)
		list := v.list()
		v = value{object[key]}
		if index, err := strconv.Atoi(key); err == nil && index < len(list) && -index <= len(list) {
			v = list[(index+len(list))%len(list)]
		}
	}
	return v
}

func (v value) list() (list []value) {
	items, _ := v.any.([]any)
	for _, item := range items {
		list = append(list, value{item})
	}
	return list
}

// String is a string as it is, and anything else as JSON.
func (v value) String() string {
	if text, ok := v.any.(string); ok {
		return text
	}
	raw, _ := json.Marshal(v.any)
	return string(raw)
}

// has takes pairs of a path and a regular expression for all of what is there.
func (v value) has(t *testing.T, pairs ...string) {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		if got := v.at(pair[0]).String(); !regexp.MustCompile(`^(?s:` + pair[1] + `)$`).MatchString(got) {
			t.Errorf("%s is %.300q, which is not %q, in %.1000s", pair[0], got, pair[1], v)
		}
	}
}

// column joins what each value has at path.
func column(values []value, path string) string {
	var texts []string
	for _, v := range values {
		texts = append(texts, v.at(path).String())
	}
	return strings.Join(texts, " ")
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}
