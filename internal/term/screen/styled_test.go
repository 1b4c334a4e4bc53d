package screen

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestStylesFromSGR(t *testing.T) {
	red := RGB(basicColors[1])
	blue := RGB(basicColors[12])
	for parameters, want := range map[string]Style{
		"1;2;3;4;7;9":                {Bold: true, Dim: true, Italic: true, Underline: true, Reverse: true, Strikethrough: true},
		"1;2;3;4;7;9;22;23;24;27;29": {},
		"1;;3":                       {Italic: true},
		"31;104":                     {Foreground: red, Background: blue},
		"94;41":                      {Foreground: blue, Background: red},
		"31;41;39;49":                {},
		"38;5;1;48;5;208;1":          {Foreground: red, Background: RGB(0xff8700), Bold: true},
		"38:5:244;1":                 {Foreground: RGB(0x808080), Bold: true},
		"38;2;1;2;3;48;2;0;0;0":      {Foreground: RGB(0x010203), Background: RGB(0)},
		"38:2:1:2:3;48:2::4:5:6":     {Foreground: RGB(0x010203), Background: RGB(0x040506)},
		"4:3":                        {Underline: true},
		"21":                         {Underline: true},
		"4:9":                        {Underline: true},
		"4;4:0":                      {},
		"58;2;1;3;7;58;5;1":          {},
		"31;38;5;256;38;2;1;999;1":   {Foreground: red},
		"31;38;2;1":                  {Foreground: red},
		"1;99999999999999999999;38":  {Bold: true},
	} {
		if got := FromANSI([]string{"\x1b[" + parameters + "mx"}, 1, 1).Rows[0][0].Style; got != want {
			t.Errorf("%s: got %+v, want %+v", parameters, got, want)
		}
	}
}

func TestCellsFromStyledLines(t *testing.T) {
	bold := Style{Bold: true}
	both := Style{Bold: true, Italic: true}
	cells := func(style Style, texts ...string) (row []Cell) {
		for _, text := range texts {
			row = append(row, Cell{Text: text, Style: style})
		}
		return row
	}
	got := FromANSI([]string{"\x1b[1mout of sight", "日e\x1b[1m\u0301x clipped\x1b[3m", "👩‍💻a本b"}, 4, 2)
	want := [][]Cell{cells(bold, "日", "", "e\u0301", "x"), append(cells(both, "👩‍💻", "", "a"), Cell{Text: " "})}
	if diff := cmp.Diff(want, got.Rows); diff != "" {
		t.Error(diff)
	}
	if got := FromANSI([]string{"a"}, 2, 3).Text(); got != "a\n\n" {
		t.Errorf("a short text is not at the top of a full frame: %q", got)
	}
}
