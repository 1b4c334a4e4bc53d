package plugin

import (
	_ "embed"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pivi/test/luatest"
)

//go:embed testdata/save.lua
var saveLua string

func TestASaveGivesTheNewTextAndOneUndoTheOld(t *testing.T) {
	t.Parallel()
	// Some share their first or last bytes, and some are one character of several code points.
	line := rapid.SampledFrom([]string{"", "", "a", "b", "ab", "\ta ", "é", "è", "Ĩ", "e\u0301", "🚀", "a🚁b", "."})
	text := rapid.Custom(func(t *rapid.T) string {
		lines := rapid.SliceOfN(line, 0, 8).Draw(t, "lines")
		return strings.Join(lines, "\n") + rapid.SampledFrom([]string{"\n", ""}).Draw(t, "end")
	})
	nvim := luatest.Start(t)
	rapid.Check(t, func(t *rapid.T) {
		before := text.Draw(t, "old")
		near := rapid.SampledFrom([]string{before + "\n", strings.TrimSuffix(before, "\n"), "x\n" + before})
		after := rapid.OneOf(text, text, near).Draw(t, "new")
		var fault string
		nvim.Exec(t, &fault, saveLua, before, after, rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line end"))
		if fault != "" {
			t.Fatalf("%q to %q: %s", before, after, fault)
		}
	})
}
