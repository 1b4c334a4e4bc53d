package sessions

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

// copies derives the branched, damaged and broken fixtures from the recorded ones.
func copies(t *testing.T) map[string]string {
	t.Helper()
	harbour := linesOf(fixture(t, "harbour"))
	orchard := linesOf(fixture(t, "orchard"))
	at := func(lines []string, text string) int {
		return slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, text) })
	}
	with := func(line string, members object) string {
		return edited(t, line, func(entry object) { maps.Copy(entry, members) })
	}
	idOf := func(line string) (id any) {
		edited(t, line, func(entry object) { id = entry["id"] })
		return id
	}
	changed := func(lines []string, index int, line string) string {
		return joined(slices.Replace(slices.Clone(lines), index, index+1, line))
	}
	result := at(orchard, `"toolResult"`)
	answer := at(orchard, "ripens first.")
	last := orchard[len(orchard)-1]
	named := harbour[at(harbour, `"session_info"`)]
	edit := at(harbour, `"diff"`)

	var idless []string
	for _, line := range orchard {
		idless = append(idless, edited(t, line, func(entry object) {
			if entry["type"] != "session" {
				delete(entry, "id")
			}
			delete(entry, "parentId")
			delete(entry, "version")
		}))
	}
	return map[string]string{
		// Another result for the same call, and an answer to it, come later in the file. The leaf is a name.
		"branched": joined(append(slices.Clone(orchard),
			with(strings.ReplaceAll(orchard[result], "August", "Abandoned"), object{"id": "b0000001"}),
			with(strings.ReplaceAll(orchard[answer], "Discovery", "Abandoned"), object{"id": "b0000002", "parentId": "b0000001"}),
			with(named, object{"id": "b0000003", "parentId": idOf(last), "name": "Apples"}))),
		"header-only": joined(orchard[:1]),
		"format-1":    joined(idless),
		"crlf":        strings.ReplaceAll(joined(orchard), "\n", "\r\n"),
		"blank-lines": "\n" + strings.ReplaceAll(joined(orchard), "\n", "\n\n"),
		"cut-off":     joined(orchard) + with(last, object{"id": "b0000001", "parentId": idOf(last)})[:90],
		"unknown-type": joined(append(slices.Clone(orchard),
			with(named, object{"id": "b0000001", "parentId": idOf(last), "type": "weather", "name": "Abandoned"}))),

		"missing-parent": changed(orchard, answer, with(orchard[answer], object{"parentId": "deadbeef"})),
		"repeated-id":    changed(orchard, 1, with(orchard[1], object{"id": idOf(orchard[answer])})),
		"invalid-id":     changed(orchard, 1, with(orchard[1], object{"id": 42})),
		"cycle":          changed(orchard, 1, with(orchard[1], object{"parentId": idOf(orchard[answer])})),

		"no-result": joined(harbour[:at(harbour, "touch checked.txt")+1]),
		"no-diff": changed(harbour, edit, edited(t, harbour[edit], func(entry object) {
			message, _ := entry["message"].(object)
			delete(message, "details")
		})),
	}
}
