package plugin

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"pivi/test/luatest"
)

func TestGrepLinesLeadToTheirPlaces(t *testing.T) {
	type place struct {
		Path string `msgpack:"path"`
		Line int    `msgpack:"line"`
		Text string `msgpack:"text"`
	}
	nvim := luatest.Start(t)
	rapid.Check(t, func(t *rapid.T) {
		var output []string
		var want, got []place
		for range rapid.IntRange(0, 8).Draw(t, "lines") {
			path := rapid.SampledFrom([]string{"a.txt", "my dir/(a)/[b].ts", "2024-01-02.md", "c:1.go", "é-3-x"}).Draw(t, "path")
			number := rapid.IntRange(1, 99999).Draw(t, "number")
			text := rapid.StringMatching(`(:7: |-7- |[a-z :\t-]){0,6}`).Draw(t, "text")
			if rapid.Bool().Draw(t, "matches") {
				output = append(output, fmt.Sprintf("%s:%d: %s", path, number, text))
				want = append(want, place{"/project/" + path, number, text})
			} else {
				output = append(output, fmt.Sprintf("%s-%d- %s", path, number, text))
			}
		}
		nvim.Exec(t, &got, `return require("pivi.ui.tools.grep").locations({ args = {}, text = ... }, "/project")`,
			strings.Join(append(output, "", "[100 matches limit reached]"), "\n"))
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
			t.Fatal(diff)
		}
	})
}

func grepSpans(t luatest.T, nvim *luatest.Nvim, arguments map[string]any, line string) [][]int {
	t.Helper()
	var spans [][]int
	nvim.Exec(t, &spans, `local args, line = ...; return require("pivi.ui.tools.grep_pattern").finder(args)(line)`, arguments, line)
	return spans
}

func TestGrepMatchesAreFoundAgain(t *testing.T) {
	nvim := luatest.Start(t)
	for _, test := range []struct{ pattern, flag, line, want string }{
		{`a.c`, "literal", `abc a.c`, `a.c`},
		{`\d`, "literal", `1 \d`, `\d`},
		{`apple`, "ignoreCase", `Apple APPLE`, `Apple|APPLE`},
		{`(?i)é`, "", `É`, `É`},
		{`apple`, "", `Apple`, ``},
		{`^a`, "", `aaa`, `a`},
		{`^a|b`, "", `aab`, `a|b`},
		{`\bcat\b`, "", `cat scatter cat`, `cat|cat`},
		{`<a@b=c>&~%`, "", `x<a@b=c>&~%`, `<a@b=c>&~%`},
		{`".*?"`, "", `"a" and "b"`, `"a"|"b"`},
		{`f\(\w{2,3}\)`, "", `f(a) f(abc)`, `f(abc)`},
		{`[\w.]+@`, "", `to a.b@c`, `a.b@`},
		{`[[:upper:]_]+`, "", `a B_C`, `B_C`},
		{`\p{Greek}`, "", `α p{Greek}`, ``},
		{`(`, "", `(`, ``},
	} {
		var found []string
		for _, span := range grepSpans(t, nvim, map[string]any{"pattern": test.pattern, test.flag: true}, test.line) {
			found = append(found, test.line[span[0]:span[1]])
		}
		if got := strings.Join(found, "|"); got != test.want {
			t.Errorf("%s in %q: got %q, want %q", test.pattern, test.line, got, test.want)
		}
	}
}

// Go's regular expressions and ripgrep's agree on this much of the syntax.
func TestGrepMatchesAgreeWithGo(t *testing.T) {
	nvim := luatest.Start(t)
	atom := rapid.SampledFrom([]string{
		"a", "b", "<", "=", "@", "~", `\.`, `\(`, ".", `\d`, `\w`, `\s`, "[ab]", "[^a]", `[\d.]`, "(a|b)", "(?:ab)",
	})
	repeat := rapid.SampledFrom([]string{"", "", "+", "+?", "{2}"})
	rapid.Check(t, func(t *rapid.T) {
		parts := []string{rapid.SampledFrom([]string{"", "", "^", `\b`}).Draw(t, "start")}
		for range rapid.IntRange(1, 3).Draw(t, "atoms") {
			parts = append(parts, atom.Draw(t, "atom"), repeat.Draw(t, "repeat"))
		}
		pattern := strings.Join(parts, "")
		line := rapid.StringMatching(`[aab1 <=@~.(]{0,16}`).Draw(t, "line")
		got := grepSpans(t, nvim, map[string]any{"pattern": pattern}, line)
		if diff := cmp.Diff(regexp.MustCompile(pattern).FindAllStringIndex(line, -1), got, cmpopts.EquateEmpty()); diff != "" {
			t.Fatalf("%s in %q: %s", pattern, line, diff)
		}
	})
}

func TestADiffGivesBackBothSides(t *testing.T) {
	nvim := luatest.Start(t)
	rapid.Check(t, func(t *rapid.T) {
		var before, after, diff []string
		changed := false
		for range rapid.IntRange(1, 25).Draw(t, "lines") {
			text := rapid.StringMatching(`[a1 +-]{0,4}`).Draw(t, "text")
			switch rapid.SampledFrom([]string{"added", "removed", "shown", "left out"}).Draw(t, "kind") {
			case "added":
				after, changed = append(after, text), true
				diff = append(diff, fmt.Sprintf("+%2d %s", len(after), text))
			case "removed":
				before = append(before, text)
				diff = append(diff, fmt.Sprintf("-%2d %s", len(before), text))
			case "shown":
				before, after = append(before, text), append(after, text)
				diff = append(diff, fmt.Sprintf(" %2d %s", len(before), text))
			default:
				before, after = append(before, text), append(after, text)
				diff = append(diff, "    ...")
			}
		}
		const sides = `local sides = require("pivi.ui.diff").sides(...); return sides and { sides.before, sides.after } or {}`
		var got, stale [][]string
		nvim.Exec(t, &got, sides, strings.Join(diff, "\n"), append([]string{}, after...))
		if diff := cmp.Diff([][]string{before, after}, got, cmpopts.EquateEmpty()); diff != "" {
			t.Fatal(diff)
		}
		nvim.Exec(t, &stale, sides, strings.Join(diff, "\n"), slices.Repeat([]string{"rewritten"}, len(after)))
		if changed && len(stale) > 0 {
			t.Fatalf("a rewritten file was taken for the edit's: %q", stale)
		}
	})
}

// codeLines paints Markdown a line at a time, in the given order, and gives C for each line of a code block.
const codeLines = `
local lines, order = ...
local canvases, buf, memory, kinds = require("pivi.ui.canvas"), vim.api.nvim_create_buf(false, true), {}, {}
vim.api.nvim_buf_set_lines(buf, 0, -1, true, lines)
for _, row in ipairs(order) do
  local canvas = { buf = buf, row = 0, count = #lines, from = row + 1, to = row + 1, width = 80, memory = memory }
  require("pivi.ui.transcript.markdown").paint(canvases.new(canvas))
  kinds[row + 1] = "."
end
for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(buf, canvases.namespace, 0, -1, { details = true })) do
  kinds[mark[2] + 1] = mark[4].hl_group == "PiviCodeBlock" and "C" or kinds[mark[2] + 1]
end
vim.api.nvim_buf_delete(buf, { force = true })
return table.concat(kinds)`

func TestFencesAreFoundWhicheverLineIsPaintedFirst(t *testing.T) {
	nvim := luatest.Start(t)
	blocks := rapid.SampledFrom([]struct{ text, kinds string }{
		{"prose", "."},
		{"```inline``` code", "."},
		{"``", "."},
		{"```\n```", "CC"},
		{"```lua\nlocal a\n```", "CCC"},
		{"```\r\nCRLF\r\n```\r", "CCC"},
		{"````md\n```\n# inner\n```\n`````", "CCCCC"},
		{"~~~ sh\n```\n~~~", "CCC"},
		{"- item\n  ```\n  ``` not the end\n  ```", ".CCC"},
	})
	rapid.Check(t, func(t *rapid.T) {
		var lines []string
		var want, got string
		for _, block := range rapid.SliceOfN(blocks, 1, 5).Draw(t, "blocks") {
			lines, want = append(lines, strings.Split(block.text, "\n")...), want+block.kinds
		}
		if rapid.Bool().Draw(t, "left open") {
			lines, want = append(lines, "```", "so far"), want+"CC"
		}
		rows := make([]int, len(lines))
		for row := range rows {
			rows[row] = row
		}
		nvim.Exec(t, &got, codeLines, lines, rapid.Permutation(rows).Draw(t, "order"))
		if got != want {
			t.Fatalf("%q: got %s, want %s", lines, got, want)
		}
	})
}
