package report

import (
	"fmt"
	"slices"
)

const differencesTitle = "Passes on one Pi and fails on another"

// A table is its header and its rows, with free text passed through an escape.
type table [][]string

func (r *Result) piHeader(escape func(string) string) (cells []string) {
	for _, pi := range r.Pis {
		cells = append(cells, "Pi "+escape(pi))
	}
	return cells
}

func (t Tally) outOf(total int) string {
	if t.Status == Pass {
		return fmt.Sprintf("pass %d/%d", t.Passed, total)
	}
	return fmt.Sprintf("%s, %d/%d passed", t.Status, t.Passed, total)
}

func (r *Result) differenceRows(escape func(string) string) table {
	rows := table{slices.Concat(r.piHeader(escape), []string{"Scenario", "Location"})}
	for _, difference := range r.Differences {
		var row []string
		for _, pi := range r.Pis {
			status := Skipped
			if slices.Contains(difference.PassesOn, pi) {
				status = Pass
			} else if slices.Contains(difference.FailsOn, pi) {
				status = Fail
			}
			row = append(row, string(status))
		}
		rows = append(rows, append(row, escape(difference.Name), escape(difference.Location)))
	}
	return rows
}

// featureRows has a row for each file with scenarios of no goal. A run with one Pi has no such table.
func (r *Result) featureRows(escape func(string) string) table {
	var files []string
	locations := map[string][]string{}
	for _, scenario := range r.Scenarios {
		if len(scenario.Goals) > 0 || len(r.Pis) == 0 || scenario.Pi != r.Pis[0] || scenario.Round > 1 {
			continue
		}
		file := scenario.File()
		if locations[file] == nil {
			files = append(files, file)
		}
		locations[file] = append(locations[file], scenario.Location)
	}
	if len(files) == 0 {
		return nil
	}
	columns := r.columns()
	rows := table{append([]string{"Feature"}, r.piHeader(escape)...)}
	for _, file := range files {
		row := []string{escape(file)}
		for _, c := range columns {
			row = append(row, c.tally(locations[file]).outOf(len(locations[file])))
		}
		rows = append(rows, row)
	}
	return rows
}

func (c column) tally(locations []string) Tally {
	counts := map[Status]int{}
	for _, location := range locations {
		counts[c.statuses[location]]++
	}
	return Tally{Pi: c.pi, Status: statusOf(counts[Fail] > 0, counts[Pass], len(locations)), Passed: counts[Pass]}
}
