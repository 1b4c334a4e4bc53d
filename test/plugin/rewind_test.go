package plugin

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pivi/test/luatest"
)

func anyText() *rapid.Generator[string] {
	line := rapid.SampledFrom([]string{"", "a", "b", "c\r", "é", "\xff", `"\`})
	return rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(line, 0, 8).Draw(t, "lines"), "\n")
	})
}

func TestAStoredDeltaGivesTheNewText(t *testing.T) {
	t.Parallel()
	nvim := luatest.Start(t)
	rapid.Check(t, func(t *rapid.T) {
		var same bool
		nvim.Exec(t, &same, `
local old, new = ...
local deltas = require("pivi.workspace.checkpoints.delta")
return deltas.apply(old, require("pivi.base.json").decode(vim.json.encode(deltas.between(old, new)))) == new`,
			anyText().Draw(t, "old"), anyText().Draw(t, "new"))
		if !same {
			t.Fatal("the text differs")
		}
	})
}

func TestNoLineOfARecordMakesItsReaderFail(t *testing.T) {
	t.Parallel()
	values := rapid.SampledFrom([]string{`1`, `"x"`, `null`, `true`, `{}`, `[[0,0,"x"]]`, `[[-5,1e999,"x"],3]`, `[[0.5,1,null]]`})
	fields := []string{"format", "call", "at", "path", "before", "after", "base", "lead", "edit", "form", "hid", "earlier", "text", "lost"}
	line := rapid.Custom(func(t *rapid.T) string {
		members := []string{`"format":1,"call":"c","at":1,"path":"p","before":"x","after":"x","base":"x","lead":[],"edit":[]`}
		for _, field := range rapid.SliceOfN(rapid.SampledFrom(fields), 0, 2).Draw(t, "fields") {
			members = append(members, fmt.Sprintf("%q:%s", field, values.Draw(t, "value")))
		}
		return "{" + strings.Join(members, ",") + "}"
	})
	nvim := luatest.Start(t)
	rapid.Check(t, func(t *rapid.T) {
		var believed int
		nvim.Exec(t, &believed, `
local record, believed = require("pivi.workspace.checkpoints.change_record"), 0
local store = require("pivi.workspace.checkpoints.store").new(function() return "s", false end)
for _, line in ipairs(...) do
  require("pivi.workspace.checkpoints.store").append(store, line)
end
for _, changes in pairs(record.read(store, function() end).calls) do
  for _, change in ipairs(changes) do
    believed = believed + (record.texts(change, function() end) and 1 or 0)
  end
end
return believed`, rapid.SliceOfN(rapid.OneOf(line, line, values), 1, 4).Draw(t, "lines"))
		if believed > 0 {
			t.Fatal("a text that does not match its digest was believed")
		}
	})
}

const merge = `
local merged, line = require("pivi.workspace.checkpoints.merge").apply(...)
return merged or "conflict at " .. line`

func TestAMergeKeepsChangesToDifferentLines(t *testing.T) {
	t.Parallel()
	nvim := luatest.Start(t)
	rapid.Check(t, func(t *rapid.T) {
		var from, to, current, want strings.Builder
		// Each line is changed by one side at most, and a fixed line follows it.
		for number := range rapid.IntRange(1, 6).Draw(t, "lines") {
			line := fmt.Sprintf("line %d\n", number)
			changed := rapid.SampledFrom([]string{line, "", "new " + line, line + "after " + line, "before " + line + line}).Draw(t, "change")
			sides := rapid.SampledFrom([][2]string{{changed, line}, {line, changed}, {changed, changed}}).Draw(t, "sides")
			from.WriteString(line + "fixed " + line)
			to.WriteString(sides[0] + "fixed " + line)
			current.WriteString(sides[1] + "fixed " + line)
			want.WriteString(changed + "fixed " + line)
		}
		var got string
		nvim.Exec(t, &got, merge, from.String(), to.String(), current.String())
		if got != want.String() {
			t.Fatalf("got %q, want %q", got, want.String())
		}
	})
}

func TestAMergeAtTheEdges(t *testing.T) {
	t.Parallel()
	nvim := luatest.Start(t)
	for name, c := range map[string][4]string{
		"neighbouring lines":              {"a\nb\n", "A\nb\n", "a\nB\n", "A\nB\n"},
		"a line added above a change":     {"a\n", "A\n", "x\na\n", "x\nA\n"},
		"a line added below a change":     {"a\n", "A\n", "a\nx\n", "A\nx\n"},
		"a last newline that a save adds": {"a\nb", "a\nB", "a\nb\n", "a\nB\n"},
		"a text that was empty":           {"a\n", "", "a\nx\n", "x\n"},
		"the same line":                   {"a\nb\n", "a\nB\n", "x\na\nbb\n", "conflict at 3"},
		"a line inside what goes":         {"a\nb\nc\n", "c\n", "a\nx\nb\nc\n", "conflict at 2"},
		"two additions in one place":      {"a\nb\n", "a\nx\nb\n", "a\ny\nb\n", "conflict at 2"},
		"a line that is gone":             {"a\nb\nc\n", "a\nB\nc\n", "a\nc\n", "conflict at 2"},
	} {
		var got string
		nvim.Exec(t, &got, merge, c[0], c[1], c[2])
		if got != c[3] {
			t.Errorf("%s: got %q, want %q", name, got, c[3])
		}
	}
}
