package plugin

import (
	_ "embed"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pivi/test/luatest"
)

//go:embed testdata/selection.lua
var compareWithY string

func TestASelectionIsWhatYTakes(t *testing.T) {
	nvim := luatest.Start(t)
	piece := rapid.SampledFrom([]string{"a", "bc", "def", " ", "\t", "é", "e\u0301", "漢", "🚀"})
	line := rapid.Map(rapid.SliceOfN(piece, 0, 7), func(pieces []string) string { return strings.Join(pieces, "") })
	move := rapid.SampledFrom([]string{"l", "3l", "20l", "h", "j", "j", "k", "$", "0", "w", "e"})
	rapid.Check(t, func(t *rapid.T) {
		nvim.Exec(t, nil, compareWithY, map[string]any{
			"lines":       rapid.SliceOfN(line, 1, 4).Draw(t, "lines"),
			"virtualedit": rapid.SampledFrom([]string{"", "block", "all", "onemore"}).Draw(t, "virtualedit"),
			"selection":   rapid.SampledFrom([]string{"inclusive", "exclusive", "old"}).Draw(t, "selection"),
			"linebreak":   rapid.Bool().Draw(t, "linebreak"),
			"before":      rapid.SliceOfN(move, 1, 3).Draw(t, "before"),
			"kind":        rapid.SampledFrom([]string{"\x16", "\x16", "v", "V"}).Draw(t, "kind"),
			"moves":       rapid.SliceOfN(rapid.OneOf(move, rapid.Just("o")), 1, 4).Draw(t, "moves"),
			"range":       rapid.Bool().Draw(t, "range"),
		})
	})
}
