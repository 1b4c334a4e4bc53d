package plugin

import (
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"pivi/test/luatest"
)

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
		var got [][]int
		nvim.Exec(t, &got, `return require("pivi.ui.tools.grep_pattern").finder({ pattern = ... })(select(2, ...))`, pattern, line)
		if diff := cmp.Diff(regexp.MustCompile(pattern).FindAllStringIndex(line, -1), got, cmpopts.EquateEmpty()); diff != "" {
			t.Fatalf("%s in %q: %s", pattern, line, diff)
		}
	})
}
