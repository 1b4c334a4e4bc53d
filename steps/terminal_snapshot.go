package steps

import (
	"regexp"
	"slices"

	"pivi/internal/term/screen"
)

// figures are on Pi's screen, and change with its version and with the path of its package, which is in the system prompt.
var figures = map[string]*regexp.Regexp{
	"<version>": regexp.MustCompile(`^(?: \S+)? (v\d+\.\d+\.\d+\S* +)$`),
	"<usage>":   regexp.MustCompile(`^((?:(?:[↑↓RW$]|CH)[\d.]+[kM%]? )*(?:[\d.]+%|\?)/[\d.]+[kM]?(?: \(auto\))? +)`),
}

// withoutFigures writes a name over each figure and the blanks after it, so that all else keeps its column.
func withoutFigures(frame screen.Frame) screen.Frame {
	frame.Rows = slices.Clone(frame.Rows)
	for i, row := range frame.Rows {
		for name, figure := range figures {
			text := cellText(row)
			at := figure.FindStringSubmatchIndex(text)
			if at == nil {
				continue
			}
			frame.Rows[i] = slices.Clone(row)
			first := cellsOfPrefix(row, text[:at[2]])
			for column := first; column < cellsOfPrefix(row, text[:at[3]]); column++ {
				frame.Rows[i][column] = screen.Cell{Text: " "}
				if column-first < len(name) {
					frame.Rows[i][column].Text = name[column-first:][:1]
				}
			}
		}
	}
	return frame
}
