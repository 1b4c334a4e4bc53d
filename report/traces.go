package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"pivi/internal/files/bounded"
	"pivi/internal/trace"
)

const tracesFile = "traces.json"

// storedTraces is traces.json: a packed trace, or null, for each scenario of report.json, in its order.
type storedTraces struct {
	Format int      `json:"format"`
	Traces [][]byte `json:"traces"`
}

func (r *Result) traces() storedTraces {
	stored := storedTraces{Format: trace.Format, Traces: [][]byte{}}
	for _, scenario := range r.Scenarios {
		stored.Traces = append(stored.Traces, scenario.Trace)
	}
	return stored
}

// loadTraces gives the scenarios the traces that were saved with them. A report is whole without any.
func (r *Result) loadTraces(dir string) error {
	path := filepath.Join(dir, tracesFile)
	data, err := bounded.ReadFile(path, maxTracesMiB)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return fmt.Errorf("%w; delete it to go on without its traces", err)
	}
	var stored storedTraces
	if json.Unmarshal(data, &stored) != nil || stored.Format != trace.Format || len(stored.Traces) != len(r.Scenarios) {
		return fmt.Errorf("%s is damaged, or comes from another run or release; delete it to go on without its traces", path)
	}
	for i := range r.Scenarios {
		r.Scenarios[i].Trace = stored.Traces[i]
	}
	return nil
}

// saveViews writes junit.xml, index.html and traces.json.
func (r *Result) saveViews(dir string) error {
	var failures []error
	for name, render := range map[string]func() ([]byte, error){
		junitFile:  r.junit,
		pageFile:   r.page,
		tracesFile: func() ([]byte, error) { return json.Marshal(r.traces()) },
	} {
		data, err := render()
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), data, 0o644)
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}
