package plugin

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pivi/test/luatest"
)

func drawFileText(t *rapid.T, name string) string {
	lines := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c", "é", "", "}"}), 0, 8).Draw(t, name)
	return strings.Join(lines, "\n") + rapid.SampledFrom([]string{"\n", ""}).Draw(t, name+" ending")
}

func TestAllHunksMakeTheNewTextAndNoneTheOld(t *testing.T) {
	nvim := luatest.Start(t)
	rapid.Check(t, func(t *rapid.T) {
		nvim.Exec(t, nil, `
local hunks, old, new = require("pivi.workspace.hunks"), ...
local list = hunks.split(old, new)
for verdict, want in pairs({ accepted = new, rejected = old }) do
  for _, hunk in ipairs(list) do hunk.verdict = verdict end
  hunks.locate(list, old, old)
  local got = hunks.compose(list, old, new)
  assert(got == want, vim.inspect({ verdict, got }))
end`, drawFileText(t, "old"), drawFileText(t, "new"))
	})
}

func TestNoHunkTakesAwayWhatTheUserTyped(t *testing.T) {
	nvim := luatest.Start(t)
	rapid.Check(t, func(t *rapid.T) {
		old := drawFileText(t, "old")
		lines := strings.Split(old, "\n")
		for range rapid.IntRange(1, 3).Draw(t, "changes") {
			line := rapid.IntRange(0, len(lines)-1).Draw(t, "line")
			lines[line] = rapid.SampledFrom([]string{"X", "X\n" + lines[line], lines[line] + "X"}).Draw(t, "typed")
		}
		nvim.Exec(t, nil, `
local hunks, old, new, current = require("pivi.workspace.hunks"), ...
local list = hunks.split(old, new)
for _, hunk in ipairs(list) do hunk.verdict = "accepted" end
hunks.locate(list, old, current)
local got = hunks.compose(list, current, new)
assert(got:gsub("[^X]", "") == current:gsub("[^X]", ""), vim.inspect(got))`,
			old, drawFileText(t, "new"), strings.Join(lines, "\n"))
	})
}

func TestAnInlineAnswerComesOutOfItsFenceUnchanged(t *testing.T) {
	nvim := luatest.Start(t)
	line := rapid.SampledFrom([]string{"a", "  b", "", "```", "```lua", "````", "`c`"})
	rapid.Check(t, func(t *rapid.T) {
		nvim.Exec(t, nil, `
local body, before, after, ending = ...
local answer = (before .. require("pivi.base.fences").around(body, "lua") .. after):gsub("\n", ending)
local lines, clear = require("pivi.features.inline.answer").lines(answer, 3)
assert(table.concat(lines, "\n") == body, vim.inspect(lines))
assert(clear == not after:find("Use it"), "only a second block leaves a doubt")`,
			strings.Join(rapid.SliceOfN(line, 1, 6).Draw(t, "body"), "\n"),
			rapid.SampledFrom([]string{"", "Here it is:\n\n"}).Draw(t, "before"),
			rapid.SampledFrom([]string{"", "\n", "\nDone.", "\nUse it so:\n```\nx\n```"}).Draw(t, "after"),
			rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "ending"))
	})
}
