package screen

import (
	"fmt"
	"strings"
	"unicode"
)

const resetStyle = "\x1b[0m"

// ANSI returns the frame as lines of text with 24-bit colour sequences. Each line ends in the default style.
func (f Frame) ANSI() string {
	lines := make([]string, len(f.Rows))
	for i, row := range f.Rows {
		lines[i] = ansiLine(row)
	}
	return strings.Join(lines, "\n")
}

func ansiLine(row []Cell) string {
	for len(row) > 0 && row[len(row)-1].Text == " " && row[len(row)-1].Style == (Style{}) {
		row = row[:len(row)-1]
	}
	var line strings.Builder
	var current Style
	for _, cell := range row {
		if cell.Text != "" && cell.Style != current {
			current = cell.Style
			line.WriteString(current.sequence())
		}
		line.WriteString(strings.Map(printable, cell.Text))
	}
	if current != (Style{}) {
		line.WriteString(resetStyle)
	}
	return line.String()
}

// printable keeps a cell's text from acting on the terminal that shows it.
func printable(r rune) rune {
	if unicode.IsControl(r) {
		return unicode.ReplacementChar
	}
	return r
}

// sequence switches a terminal to this style from any other.
func (s Style) sequence() string {
	codes := []string{"0"}
	for _, attribute := range []struct {
		on   bool
		code string
	}{{s.Bold, "1"}, {s.Dim, "2"}, {s.Italic, "3"}, {s.Underline, "4"}, {s.Reverse, "7"}, {s.Strikethrough, "9"}} {
		if attribute.on {
			codes = append(codes, attribute.code)
		}
	}
	if r, g, b, ok := s.Foreground.RGB(); ok {
		codes = append(codes, fmt.Sprintf("38;2;%d;%d;%d", r, g, b))
	}
	if r, g, b, ok := s.Background.RGB(); ok {
		codes = append(codes, fmt.Sprintf("48;2;%d;%d;%d", r, g, b))
	}
	return "\x1b[" + strings.Join(codes, ";") + "m"
}
