// Package screen holds pictures of a terminal screen, and renders them as text or SVG.
package screen

import (
	"slices"
	"strings"
)

// Color is 0xRRGGBB with a flag that says it is set. The zero value is the screen's default colour.
type Color uint32

const colorSet Color = 1 << 24

// RGB returns the colour 0xRRGGBB.
func RGB(hex uint32) Color { return Color(hex)&(colorSet-1) | colorSet }

// Style is the look of a cell.
type Style struct {
	Foreground, Background Color

	Bold, Dim, Italic, Underline, Reverse, Strikethrough bool
}

// Cell is one column of one row.
type Cell struct {
	Text   string // one grapheme; empty in the right half of a wide one
	Style  Style
	Groups []string // names of the highlight groups that were combined here, lowest first
}

// Position counts rows and columns from zero.
type Position struct{ Row, Col int }

// Frame is a whole screen at one moment. Frames share rows, so nothing may write to one.
type Frame struct {
	Rows    [][]Cell
	Cursor  Position
	Mode    string // such as "normal" or "insert"; empty where the source has no modes
	Default Style  // the colours that a cell's default colours stand for
}

// Size returns the numbers of columns and rows.
func (f Frame) Size() (columns, rows int) {
	if len(f.Rows) == 0 {
		return 0, 0
	}
	return len(f.Rows[0]), len(f.Rows)
}

// Lines returns the text of each row, without trailing spaces.
func (f Frame) Lines() []string {
	lines := make([]string, len(f.Rows))
	for i, row := range f.Rows {
		lines[i] = strings.TrimRight(textOf(row), " ")
	}
	return lines
}

// Text returns Lines joined by newlines.
func (f Frame) Text() string {
	return strings.Join(f.Lines(), "\n")
}

func textOf(cells []Cell) string {
	var text strings.Builder
	text.Grow(len(cells))
	for _, cell := range cells {
		text.WriteString(cell.Text)
	}
	return text.String()
}

func blankRow(width int) []Cell {
	return slices.Repeat([]Cell{{Text: " "}}, width)
}
