package first

import (
	"fmt"
	"strings"
	"unicode"

	"pivi/internal/feature"
	"pivi/report"
)

const (
	maxArgument = 200
	maxReason   = 300
)

// draft is a scenario. One that has a problem is written as a comment.
type draft struct {
	name    string
	steps   []string
	problem error
}

func (d draft) String() string {
	lines := []string{"Scenario: " + d.name}
	for _, step := range d.steps {
		lines = append(lines, "  "+step)
	}
	margin := "  "
	if d.problem != nil {
		margin = "  # "
		lines = append([]string{"A suggestion, to mend by hand: " + oneLine(d.problem.Error())}, lines...)
	}
	return margin + strings.Join(lines, "\n"+margin) + "\n"
}

// joined gives the first step the keyword, and the others "And".
func joined(keyword string, steps []string) (lines []string) {
	for _, step := range steps {
		lines = append(lines, keyword+" "+step)
		keyword = "And"
	}
	return lines
}

// writable reports whether a check can have the text as its argument.
func writable(text string) bool {
	return strings.TrimSpace(text) != "" && len(text) <= maxArgument &&
		!strings.ContainsFunc(feature.Quote(text), func(r rune) bool { return !unicode.IsGraphic(r) })
}

func oneLine(text string) string {
	return report.Printable(fmt.Sprintf("%.*s", maxReason, strings.Join(strings.Fields(strings.ToValidUTF8(text, "")), " ")))
}
