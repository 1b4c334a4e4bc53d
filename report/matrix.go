package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// matrixRows has a row for each goal, and is nil if there is none.
func (r *Result) matrixRows(escape func(string) string) table {
	if len(r.Goals) == 0 {
		return nil
	}
	rows := table{slices.Concat([]string{"Goal", "Title", "Status", "Scenarios"}, r.piHeader(escape), []string{"Time", "Not proved"})}
	for _, goal := range r.Goals {
		elapsed := ""
		if goal.Status != notRun {
			elapsed = seconds(goal.DurationMS)
		}
		row := []string{strconv.Itoa(goal.Number), escape(goal.Title), string(goal.Status), fmt.Sprintf("%d/%d", goal.Passed, goal.Total)}
		for _, tally := range goal.Pis {
			row = append(row, tally.outOf(goal.Total))
		}
		rows = append(rows, append(row, elapsed, escape(goal.Boundary)))
	}
	return rows
}

func (t table) markdown() string {
	var out strings.Builder
	for i, row := range t {
		out.WriteString("| " + strings.Join(row, " | ") + " |\n")
		if i == 0 {
			out.WriteString(strings.Repeat("| --- ", len(row)) + "|\n")
		}
		if i == len(t)-1 {
			out.WriteString("\n")
		}
	}
	return out.String()
}

// Markdown is the content of matrix.md.
func (r *Result) Markdown() string {
	var out strings.Builder
	out.WriteString("# Coverage matrix" + r.caveats() + "\n\n")
	if len(r.Differences) > 0 {
		out.WriteString(differencesTitle + ":\n\n" + r.differenceRows(markdownText).markdown())
	}
	out.WriteString(r.matrixRows(markdownText).markdown() + r.featureRows(markdownText).markdown())
	out.WriteString(r.summary() + "\n")
	if r.count(Fail) > 0 {
		out.WriteString("\n## Failures\n\n")
	}
	for _, s := range r.differencesFirst() {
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

// aligned pads by display width, which text/tabwriter does not know.
func (t table) aligned() string {
	widths := map[int]int{}
	for _, row := range t {
		for i, cell := range row {
			widths[i] = max(widths[i], ansi.StringWidth(cell))
		}
	}
	var out strings.Builder
	for _, row := range t {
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
	scenarios := plural(len(r.Scenarios), "scenario")
	if pis := len(r.Pis); pis > 0 {
		scenarios = fmt.Sprintf("%s on each of %d Pis", plural(len(r.Scenarios)/pis, "scenario"), pis)
	}
	return fmt.Sprintf("%s: %s (%d passed, %d failed, %d skipped), %s, %s",
		verdict, scenarios, len(r.Scenarios)-failed-skipped, failed, skipped,
		plural(len(r.Violations), "violation"), seconds(r.DurationMS))
}
