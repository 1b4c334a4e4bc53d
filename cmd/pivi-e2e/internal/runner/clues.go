package runner

import (
	"strings"

	"pivi/harness/fault"
	"pivi/internal/trace"
	"pivi/report"
)

const maxClueLines = 12

// clues keeps both ends of a long list, and of a long line.
func clues(found []fault.Clue) (shown []report.Clue) {
	for _, clue := range found {
		lines := trace.Ends(clue.Lines, maxClueLines, func(line string) string { return trace.Clip(line, maxText) },
			func(_, note string) string { return note })
		shown = append(shown, report.Clue{Label: clue.Label, Text: strings.Join(lines, "\n")})
	}
	return shown
}
