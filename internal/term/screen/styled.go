package screen

import (
	"strings"
	"unicode"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// maxCellBytes is room for any real pile of marks on one letter.
const maxCellBytes = 256

// FromANSI returns what a screen of that size shows of lines whose only controls are SGR: the last rows, clipped on the
// right. As on a terminal, a style lasts until it is changed, also from a line or a column that is out of sight.
func FromANSI(lines []string, columns, rows int) Frame {
	frame := Frame{Rows: make([][]Cell, 0, rows)}
	var style uv.Style
	for i, line := range lines {
		if i < len(lines)-rows {
			style = drawStyled(nil, line, style)
			continue
		}
		row := blankRow(columns)
		style = drawStyled(row, line, style)
		frame.Rows = append(frame.Rows, row)
	}
	for blank := blankRow(columns); len(frame.Rows) < rows; {
		frame.Rows = append(frame.Rows, blank)
	}
	return frame
}

// drawStyled fills a row from a line, and returns the style that the line ends in.
func drawStyled(row []Cell, line string, style uv.Style) uv.Style {
	p := pen{rest: row}
	for line != "" {
		text, sequence, _ := strings.Cut(line, "\x1b[")
		p.write(text, StyleOf(style))
		parameters, after, found := strings.Cut(sequence, "m")
		if found {
			readSGR(parameters, &style)
		}
		line = after
	}
	return style
}

// pen writes along a row. uv.StyledString would drop a combining mark that follows a change of style.
type pen struct {
	rest []Cell
	last *Cell // the cell that a combining mark joins
}

func (p *pen) write(text string, style Style) {
	for text != "" && (len(p.rest) > 0 || p.last != nil) {
		cluster, width := ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
		text = text[len(cluster):]
		switch {
		case width > len(p.rest):
			*p = pen{}
		case width > 0:
			for col := range width {
				p.rest[col] = Cell{Style: style}
			}
			p.last = &p.rest[0]
			p.rest = p.rest[width:]
			p.last.Text = cluster
		case p.last != nil && len(p.last.Text) < maxCellBytes && strings.ContainsFunc(cluster, unicode.IsMark):
			p.last.Text += cluster
		}
	}
}
