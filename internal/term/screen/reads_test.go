package screen_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pivi/internal/term/screen"
)

func frameOf(width int, rows ...string) (frame screen.Frame) {
	for _, row := range rows {
		var cells []screen.Cell
		for _, letter := range []rune(row + strings.Repeat(" ", width))[:width] {
			cells = append(cells, screen.Cell{Text: string(letter)})
		}
		frame.Rows = append(frame.Rows, cells)
	}
	return frame
}

func TestReads(t *testing.T) {
	for _, test := range []struct {
		name, text string
		rows       []string
		want       bool
	}{
		{"in a row", "(a+", []string{"x (a+ y"}, true},
		{"cut in a word", "failure", []string{"a great fai", "lure"}, true},
		{"broken at a space", "great failure", []string{"a great", "failure"}, true},
		{"in the right window", "failure", []string{"one  │a fai", "two  │lure"}, true},
		{"in a double border", "failure", []string{"~ ║a fai║", "~ ║lure ║"}, true},
		{"after a sign for the break", "failure", []string{"a great fai", "↪ lure"}, true},
		{"across two windows", "failure", []string{"one  │a fai", "lure │two"}, false},
		{"on two short lines", "no end", []string{"no", "end"}, false},
		{"past an empty row", "failure", []string{"a great fai", "", "lure"}, false},
	} {
		if got := frameOf(11, test.rows...).Reads(test.text); got != test.want {
			t.Errorf("%s: got %v", test.name, got)
		}
	}
}

func TestAnyWordsOfAWrappedLineAreRead(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.StringMatching(`[ab.*é\\]{1,9}`), 1, 12).Draw(t, "words")
		width := rapid.IntRange(3, 20).Draw(t, "width")
		var rows []string
		for rest := []rune(strings.Join(words, " ")); len(rest) > 0; rest = rest[min(width, len(rest)):] {
			rows = append(rows, string(rest[:min(width, len(rest))]))
		}
		first := rapid.IntRange(0, len(words)-1).Draw(t, "first")
		text := strings.Join(words[first:rapid.IntRange(first+1, len(words)).Draw(t, "end")], " ")
		if frame := frameOf(width, rows...); !frame.Reads(text) || frame.Reads(text+"z") {
			t.Fatalf("%q is misread in %q", text, rows)
		}
	})
}
