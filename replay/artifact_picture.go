package replay

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"pivi/internal/term/screen"
)

const (
	resetStyle = "\x1b[0m"

	maxPictureCells = 2_000_000
)

var cleanStyling = regexp.MustCompile("\x1b[^m]*m")

// picture is a frame whose lines are clean, and each one row.
type picture struct{ Frame }

func pictureOf(f Frame, lineEnd string) (picture, error) {
	if f.Columns < 1 || f.Rows < 1 || f.Columns > maxPictureCells/f.Rows {
		return picture{}, fmt.Errorf("cannot save %d columns by %d rows; give a size of 1 to %d cells", f.Columns, f.Rows, maxPictureCells)
	}
	lines := make([]string, len(f.Lines))
	for i, line := range f.Lines {
		lines[i] = strings.ReplaceAll(Clean(line), "\n", "")
		if strings.Contains(lines[i], "\x1b") && !strings.HasSuffix(lines[i], lineEnd) {
			lines[i] += lineEnd
		}
	}
	f.Lines = lines
	return picture{f}, nil
}

func (p picture) svg() string { return screen.FromANSI(p.Lines, p.Columns, p.Rows).SVG() }

func (p picture) txt() string { return Frame{Lines: p.clipped()}.Text() + "\n" }

// ans keeps the frame's own sequences, so that the reader's terminal picks the sixteen colours. It begins in the style
// that the lines above have left, and ends in none.
func (p picture) ans() string {
	text := openStyling(strings.Join(p.Above(0), "")) + strings.Join(p.clipped(), "\n")
	if openStyling(text) != "" {
		text += resetStyle
	}
	return text + "\n"
}

func (p picture) clipped() (lines []string) {
	for _, line := range p.Viewport(0) {
		lines = append(lines, ansi.Truncate(line, p.Columns, ""))
	}
	return lines
}

// openStyling returns the sequences of clean text since its last reset.
func openStyling(text string) string {
	start := 0
	for _, reset := range []string{resetStyle, "\x1b[m"} {
		if i := strings.LastIndex(text, reset); i >= 0 {
			start = max(start, i+len(reset))
		}
	}
	return strings.Join(cleanStyling.FindAllString(text[start:], -1), "")
}
