package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

// table prints the results as Markdown, a row at a time.
type table struct {
	runs   int
	out    io.Writer
	missed int
	// heading is that of the rows printed last.
	heading string
}

// figures are the named numbers of one sample.
type figures map[string]float64

func ms(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// medians takes a sample to warm the caches and then the ones that count. A sample holds the baseline too, so that a
// slow moment of the machine falls on both.
func (t *table) medians(sample func(figures)) figures {
	all := map[string][]float64{}
	for run := range t.runs + 1 {
		taken := figures{}
		sample(taken)
		for name, value := range taken {
			if run > 0 {
				all[name] = append(all[name], value)
			}
		}
	}
	result := figures{}
	for name, values := range all {
		slices.Sort(values)
		result[name] = values[len(values)/2]
	}
	return result
}

// print adds a row, and begins a new table if its columns are not those of the last.
func (t *table) print(columns []string, cells ...string) {
	line := func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |\n" }
	if heading := line(columns) + line(slices.Repeat([]string{"---"}, len(columns))); heading != t.heading {
		if t.heading != "" {
			_, _ = fmt.Fprintln(t.out)
		}
		t.heading = heading
		_, _ = fmt.Fprint(t.out, heading)
	}
	_, _ = fmt.Fprint(t.out, line(cells))
}

func (t *table) row(work, unit string, measured, baseline, target float64) {
	verdict := ""
	if measured > baseline*target {
		verdict = ", **missed**"
		t.missed++
	}
	t.print([]string{"Work", "Measured", "Baseline", "Ratio", "Target"},
		work, amount(measured, unit), amount(baseline, unit), fmt.Sprintf("%.3g", measured/baseline), fmt.Sprintf("%g%s", target, verdict))
}

func amount(value float64, unit string) string {
	if value >= 100 {
		return fmt.Sprintf("%.0f %s", value, unit)
	}
	return fmt.Sprintf("%.3g %s", value, unit)
}
