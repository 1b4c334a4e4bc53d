package screen_test

import (
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pivi/internal/term/screen"
)

func cells(style screen.Style, texts ...string) (row []screen.Cell) {
	for _, text := range texts {
		row = append(row, screen.Cell{Text: text, Style: style})
	}
	return row
}

func TestSVGDrawsEachLook(t *testing.T) {
	red := screen.RGB(0xff0000)
	blue := screen.RGB(0x0000ff)
	for name, test := range map[string]struct {
		style       screen.Style
		texts, want []string
	}{
		"colours": {screen.Style{Foreground: red, Background: blue}, []string{"a"}, []string{`fill="#ff0000">a<`, `fill="#0000ff" shape-rendering="crispEdges" d="M0 0h9v19`}},
		"inverse": {screen.Style{Foreground: red, Reverse: true}, []string{"a"}, []string{`fill="#14161b">a<`, `<path fill="#ff0000"`}},
		"dim":     {screen.Style{Foreground: red, Background: blue, Dim: true}, []string{"a"}, []string{`fill="#990066">a<`}},
		"font":    {screen.Style{Bold: true, Italic: true}, []string{"a"}, []string{`font-weight="bold" font-style="italic">a<`}},
		"lines":   {screen.Style{Underline: true, Strikethrough: true}, []string{"a", " "}, []string{"M0 16h18v1", "M0 9h18v1"}},
		"spaces":  {screen.Style{}, strings.Split("a b  c", ""), []string{`x="0" textLength="27" y="14">a b<`, `x="45" textLength="9" y="14">c<`}},
		"wide":    {screen.Style{}, []string{"界", "", "🙂", "", "a"}, []string{`x="9" text-anchor="middle" y="14">界<`, `x="27" text-anchor="middle" y="14">🙂<`, `x="36"`}},
		"box":     {screen.Style{}, []string{"─", "─", "│"}, []string{"M0 9h5v1h-5zM4 9h14v1", "M22 0h1v10h-1zM22 9h1v10"}},
		"blocks":  {screen.Style{}, []string{"█", "█", "▌"}, []string{"M0 0h18v19h-18zM18 0h4v19"}},
	} {
		got := screen.Frame{Rows: [][]screen.Cell{cells(test.style, test.texts...)}}.SVG()
		for _, want := range test.want {
			if !strings.Contains(got, want) {
				t.Errorf("%s: no %s in %s", name, want, got)
			}
		}
	}
}

func TestSVGIsValidAndInertForAnyText(t *testing.T) {
	text := rapid.OneOf(
		rapid.SampledFrom([]string{"", " ", "<", "&", `"`, "]]>", "<script>", "\x00", "\x1b", "\xff", "\uffff", "界"}),
		rapid.StringMatching(`[ -~─-▟]`), rapid.StringN(1, 2, -1))
	cell := rapid.Custom(func(t *rapid.T) screen.Cell {
		return screen.Cell{Text: text.Draw(t, "text"), Style: rapid.OneOf(rapid.Just(screen.Style{}), rapid.Make[screen.Style]()).Draw(t, "style")}
	})
	rapid.Check(t, func(t *rapid.T) {
		frame := screen.Frame{Rows: rapid.SliceOfN(rapid.SliceOfN(cell, 12, 12), 0, 4).Draw(t, "rows")}
		decoder := xml.NewDecoder(strings.NewReader(frame.SVG()))
		var drawn strings.Builder
		for {
			token, err := decoder.Token()
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				t.Fatal(err)
			}
			switch token := token.(type) {
			case xml.StartElement:
				if !slices.Contains([]string{"svg", "rect", "g", "path", "text"}, token.Name.Local) {
					t.Fatalf("an element %s", token.Name.Local)
				}
			case xml.CharData:
				drawn.Write(token)
			}
		}
		visibleASCII := func(r rune) rune {
			if r <= ' ' || r > '~' {
				return -1
			}
			return r
		}
		if got, want := strings.Map(visibleASCII, drawn.String()), strings.Map(visibleASCII, frame.Text()); got != want {
			t.Fatalf("drew %q, want %q", got, want)
		}
	})
}
