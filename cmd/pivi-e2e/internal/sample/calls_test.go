package sample

import (
	"slices"
	"testing"
)

func TestCallsGoThroughEachChoiceWithTheOptionalProperties(t *testing.T) {
	for schema, want := range map[string][]string{
		`{}`: {`{}`},
		`{"required": ["do"], "properties": {"do": {"enum": ["a", "b"]}, "to": {"properties": {"deep": {}}}}}`: {
			`{"do":"a"}`, `{"do":"a","to":{}}`, `{"do":"b","to":{}}`,
		},
		`{"anyOf": [{"required": ["a"]}, {"required": ["b"]}]}`:          {`{"a":"example"}`, `{"b":"example"}`},
		`{"properties": {"a": {"pattern": "(?=a)"}, "b": {"const": 1}}}`: {`{}`, `{"b":1}`},
	} {
		if got, err := Calls([]byte(schema)); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %s, %v; want %s", schema, got, err, want)
		}
	}
}

func TestAPidIsThatOfNoProcess(t *testing.T) {
	const number = `{"type": "integer", "minimum": 1}`
	got, err := Arguments([]byte(`{"required": ["pid", "childPid", "pids", "rapid"], "properties": {"pid": ` + number +
		`, "childPid": ` + number + `, "pids": {"type": "array", "items": ` + number + `}, "rapid": ` + number + `}}`))
	if want := `{"childPid":4194305,"pid":4194305,"pids":[4194305],"rapid":1}`; got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}
