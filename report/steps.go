package report

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"

	"pivi/internal/trace"
)

// maxUnpackedSteps is far above what a feature file can hold.
const maxUnpackedSteps = 256 << 20

// steps reads the scenario's own steps from its trace. It has none if the trace is missing or damaged.
func (s Scenario) steps() (steps []trace.Step) {
	unpacked, err := gzip.NewReader(bytes.NewReader(s.Trace))
	if err != nil {
		return nil
	}
	// They are the trace's first field, so its screens and records can stay packed.
	decoder := json.NewDecoder(io.LimitReader(unpacked, maxUnpackedSteps))
	for _, want := range []json.Token{json.Delim('{'), "steps"} {
		if token, _ := decoder.Token(); token != want {
			return nil
		}
	}
	if decoder.Decode(&steps) != nil {
		return nil
	}
	if last := len(steps) - 1; last >= 0 && steps[last].Keyword == "" {
		return steps[:last] // without the take-down
	}
	return steps
}

// stepsDigest tells apart scenarios of one name, such as an outline's rows, wherever their lines move.
func (s Scenario) stepsDigest() string {
	steps := s.steps()
	if len(steps) == 0 {
		return ""
	}
	sum := sha256.New()
	for _, step := range steps {
		_, _ = fmt.Fprintf(sum, "%q %q\n", step.Text, step.Argument) // A hash takes every write.
	}
	return fmt.Sprintf("%.4x", sum.Sum(nil))
}

// stepOf is a line that names the step of a violation, if it has one.
func (s Scenario) stepOf(violation Violation) string {
	if violation.Step < 1 {
		return ""
	}
	text := fmt.Sprintf("In step %d", violation.Step)
	if steps := s.steps(); violation.Step <= len(steps) {
		step := steps[violation.Step-1]
		text += ", " + step.Location + ": " + step.Keyword + step.Text
	}
	return indent("  ", text)
}
