package replay

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// fieldsOf has each type's fields, besides type and label.
var fieldsOf = map[string][]string{
	"input": {"data"}, "key": {"key"}, "text": {"text"},
	"resize": {"columns", "rows"}, "wait": {"ms"}, "model": {"prompt", "model", "thinking"},
}

// UnmarshalJSON reads a valid action. It refuses a field that the type does not have, and a written zero.
func (a *Action) UnmarshalJSON(data []byte) error {
	var written map[string]json.RawMessage
	if !bytes.HasPrefix(data, []byte("{")) || json.Unmarshal(data, &written) != nil {
		return errors.New(`it must be an object, such as {"type": "key", "key": "enter"}`)
	}
	type plain Action
	var read Action
	if err := json.Unmarshal(data, (*plain)(&read)); err != nil {
		return explainWrongValue(err)
	}
	read.Type = strings.ToLower(read.Type)
	if _, known := fieldsOf[read.Type]; known {
		for _, field := range slices.Sorted(maps.Keys(written)) {
			if string(written[field]) == "null" {
				continue
			}
			if err := read.checkWritten(field); err != nil {
				return err
			}
		}
	}
	if err := read.Validate(); err != nil {
		return err
	}
	*a = read
	return nil
}

func (a Action) checkWritten(field string) error {
	own := fieldsOf[a.Type]
	switch name := strings.ToLower(field); {
	case name == "type" || name == "label":
		return nil
	case !slices.Contains(own, name):
		return fmt.Errorf("the type %s has no field %s: it takes %s, label", a.Type, quote(field), strings.Join(own, ", "))
	case name == "columns":
		return checkSize(name, a.Columns)
	case name == "rows":
		return checkSize(name, a.Rows)
	case name == "ms":
		return checkWait(a.MS)
	}
	return nil
}

func explainWrongValue(err error) error {
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return err
	}
	if wrong.Type.Name() == "int" {
		return fmt.Errorf("%q must be a whole number such as 30, with no quotes or decimal point", wrong.Field)
	}
	return fmt.Errorf("%q must be a string", wrong.Field)
}
