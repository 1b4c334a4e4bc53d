package main

import (
	"fmt"
	"io"
	"slices"
	"time"
)

// table prints the results as Markdown, a row at a time.
type table struct {
	runs   int
	out    io.Writer
	missed int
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

func (t *table) heading() {
	_, _ = fmt.Fprintln(t.out, "| Work | Measured | Baseline | Ratio | Target |\n| --- | --- | --- | --- | --- |")
}

func (t *table) row(work, unit string, measured, baseline, target float64) {
	verdict := ""
	if measured > baseline*target {
		verdict = ", **missed**"
		t.missed++
	}
	_, _ = fmt.Fprintf(t.out, "| %s | %s | %s | %.3g | %g%s |\n",
		work, amount(measured, unit), amount(baseline, unit), measured/baseline, target, verdict)
}

func amount(value float64, unit string) string {
	if value >= 100 {
		return fmt.Sprintf("%.0f %s", value, unit)
	}
	return fmt.Sprintf("%.3g %s", value, unit)
}
