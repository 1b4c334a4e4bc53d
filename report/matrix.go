package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

var matrixHeader = []string{"Goal", "Title", "Status", "Scenarios", "Time", "Not proved"}

// matrixRows gives the header and a row for each goal, with free text passed through escape.
func (r *Result) matrixRows(escape func(string) string) [][]string {
	rows := [][]string{matrixHeader}
	for _, goal := range r.Goals {
		elapsed := ""
		if goal.Status != notRun {
			elapsed = seconds(goal.DurationMS)
		}
		rows = append(rows, []string{
			strconv.Itoa(goal.Number), escape(goal.Title), string(goal.Status),
			fmt.Sprintf("%d/%d", goal.Passed, goal.Total), elapsed, escape(goal.Boundary),
		})
	}
	return rows
}

// Markdown is the content of matrix.md.
func (r *Result) Markdown() string {
	var out strings.Builder
	out.WriteString("# Coverage matrix" + r.caveats() + "\n\n")
	if len(r.Goals) > 0 {
		for i, row := range r.matrixRows(markdownText) {
			out.WriteString("| " + strings.Join(row, " | ") + " |\n")
			if i == 0 {
				out.WriteString(strings.Repeat("| --- ", len(row)) + "|\n")
			}
		}
		out.WriteString("\n")
	}
	out.WriteString(r.summary() + "\n")
	if r.count(Fail) > 0 {
		out.WriteString("\n## Failures\n\n")
	}
	for _, s := range r.Scenarios {
		if s.Status == Fail {
			fmt.Fprintf(&out, "- %s (%s)\n", markdownText(s.Name), markdownText(s.attempt().String()))
		}
	}
	if len(r.Violations) > 0 {
		out.WriteString("\n## Violations\n\n")
	}
	for _, v := range r.Violations {
		where := v.attempt().String()
		if v.Step > 0 {
			where += fmt.Sprintf(", step %d", v.Step)
		}
		fmt.Fprintf(&out, "- Guard %s, in %s (%s): %s\n",
			markdownText(v.Guard), markdownText(v.Scenario), markdownText(where), markdownText(v.Detail))
	}
	return out.String()
}

// alignedMatrix pads by display width, which text/tabwriter does not know.
func (r *Result) alignedMatrix() string {
	rows := r.matrixRows(oneLine)
	widths := make([]int, len(matrixHeader))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], ansi.StringWidth(cell))
		}
	}
	var out strings.Builder
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(cell + strings.Repeat(" ", widths[i]-ansi.StringWidth(cell)+2))
		}
		out.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
	return out.String()
}

// caveats follow the verdict or the name of a run that is not whole.
func (r *Result) caveats() (text string) {
	if r.Interrupted {
		text += " (interrupted)"
	}
	if r.Shard != nil {
		text += fmt.Sprintf(" (shard %d/%d)", r.Shard.Index, r.Shard.Count)
	}
	return text
}

func (r *Result) summary() string {
	verdict := strings.ToUpper(string(r.Verdict)) + r.caveats()
	failed := len(r.Failed())
	skipped := r.count(Skipped)
	return fmt.Sprintf("%s: %s (%d passed, %d failed, %d skipped), %s, %s",
		verdict, plural(len(r.Scenarios), "scenario"), len(r.Scenarios)-failed-skipped, failed, skipped,
		plural(len(r.Violations), "violation"), seconds(r.DurationMS))
}
