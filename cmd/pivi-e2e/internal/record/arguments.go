package record

import (
	"encoding/json"
	"math"
	"strconv"

	"pivi/cmd/pivi-e2e/internal/record/rebuild"
)

type object = map[string]any

// builtInArguments reads the call as one of a tool that plain Pi has, and reports whether that would take it.
func (c *call) builtInArguments() (file rebuild.Call, fits bool) {
	var given object
	_ = json.Unmarshal([]byte(c.arguments), &given) // A number that is too large leaves its field out.
	file.Tool = c.tool
	var hasPath, hasOffset, hasLimit bool
	file.Path, hasPath = given["path"].(string)
	switch c.tool {
	case "bash":
		_, hasCommand := given["command"].(string)
		_, hasTimeout := optionalNumber(given["timeout"])
		return file, hasCommand && hasTimeout
	case "read":
		file.Offset, hasOffset = optionalNumber(given["offset"])
		file.Limit, hasLimit = optionalNumber(given["limit"])
		if fits = hasOffset && hasLimit; file.Limit == 0 && given["limit"] != nil {
			file.Limit = -1
		}
	case "write":
		file.Content, fits = given["content"].(string)
	case "edit":
		file.Edits, fits = editsIn(given)
	}
	return file, fits && hasPath
}

// optionalNumber takes a number in a string too, as Pi does.
func optionalNumber(value any) (number int, fits bool) {
	exact, fits := value.(float64)
	if text, isText := value.(string); isText {
		var err error
		exact, err = strconv.ParseFloat(text, 64)
		fits = err == nil && !math.IsNaN(exact)
	}
	return int(max(min(exact, math.MaxInt32), -1)), fits || value == nil
}

// editsIn takes each form that Pi does: a list, one edit, either as JSON in a string, and the fields of earlier versions.
func editsIn(given object) (edits []rebuild.Edit, fits bool) {
	listed := given["edits"]
	if text, isText := listed.(string); isText && json.Unmarshal([]byte(text), &listed) != nil {
		return nil, false
	}
	list, isList := listed.([]any)
	if !isList && listed != nil {
		list = []any{listed}
	}
	if given["oldText"] != nil && given["newText"] != nil {
		list = append(list, given)
	}
	for _, each := range list {
		fields, _ := each.(object)
		oldText, hasOld := fields["oldText"].(string)
		newText, hasNew := fields["newText"].(string)
		if !hasOld || !hasNew {
			return nil, false
		}
		edits = append(edits, rebuild.Edit{OldText: oldText, NewText: newText})
	}
	return edits, isList || len(edits) > 0
}
