// Package report holds the result of a run, and its views: the terminal, matrix.md and report.json.
package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// format is the version of report.json.
const format = 1

const (
	jsonFile   = "report.json"
	matrixFile = "matrix.md"
)

// Status is how a run, a goal or a scenario ended.
type Status string

// Skipped is for scenarios alone; Partial and NotRun are for goals alone.
const (
	Pass    Status = "pass"
	Fail    Status = "fail"
	Skipped Status = "skipped"
	Partial Status = "partial"
	NotRun  Status = "not run"
)

// Result is everything that a run found. Conclude fills in the verdict and the goals' statuses.
type Result struct {
	Format      int               `json:"format"`
	Verdict     Status            `json:"verdict"`
	Interrupted bool              `json:"interrupted"`
	Versions    map[string]string `json:"versions"`
	DurationMS  int64             `json:"duration_ms"`
	Goals       []Goal            `json:"goals"`
	Scenarios   []Scenario        `json:"scenarios"`
	Violations  []Violation       `json:"violations"`
}

// Goal is a row of the matrix. Total counts all its scenarios, chosen or not.
type Goal struct {
	Number     int    `json:"number"`
	Title      string `json:"title"`
	Status     Status `json:"status"`
	Boundary   string `json:"boundary"`
	Total      int    `json:"total"`
	Passed     int    `json:"passed"`
	DurationMS int64  `json:"duration_ms"`
}

// Scenario is one chosen scenario, or one row of an outline. Its location is unique in a run.
type Scenario struct {
	Name       string   `json:"name"`
	Location   string   `json:"location"`
	Tags       []string `json:"tags"`
	Goals      []int    `json:"goals,omitempty"`
	Status     Status   `json:"status"`
	DurationMS int64    `json:"duration_ms"`
	Error      string   `json:"error"`
	Rerun      string   `json:"rerun,omitempty"`
	Evidence   Evidence `json:"evidence,omitzero"`
}

// Evidence is the state of a scenario at the moment that it failed.
type Evidence struct {
	Step         string `json:"step,omitempty"`
	StepLocation string `json:"step_location,omitempty"`
	Screen       string `json:"screen,omitempty"`
	PiStderr     string `json:"pi_stderr,omitempty"`
}

// Violation is a guard that did not hold in the scenario at Location.
type Violation struct {
	Guard    string `json:"guard"`
	Scenario string `json:"scenario"`
	Location string `json:"location"`
	Detail   string `json:"detail"`
}

// Conclude computes the verdict and each goal's status from the scenarios and violations.
func (r *Result) Conclude() {
	r.Format = format
	r.Verdict = Fail
	if passed := r.count(Pass); passed > 0 && passed == len(r.Scenarios) && len(r.Violations) == 0 && !r.Interrupted {
		r.Verdict = Pass
	}
	violated := map[string]bool{}
	for _, violation := range r.Violations {
		violated[violation.Location] = true
	}
	for i := range r.Goals {
		r.Goals[i].conclude(r.Scenarios, violated)
	}
	// Readers of report.json get lists, never null.
	r.Goals = append([]Goal{}, r.Goals...)
	r.Violations = append([]Violation{}, r.Violations...)
}

func (g *Goal) conclude(scenarios []Scenario, violated map[string]bool) {
	g.Passed, g.DurationMS = 0, 0
	failed := false
	for _, scenario := range scenarios {
		if !slices.Contains(scenario.Goals, g.Number) {
			continue
		}
		g.DurationMS += scenario.DurationMS
		if scenario.Status == Fail || violated[scenario.Location] {
			failed = true
		} else if scenario.Status == Pass {
			g.Passed++
		}
	}
	switch {
	case failed:
		g.Status = Fail
	case g.Passed == 0:
		g.Status = NotRun
	case g.Passed < g.Total:
		g.Status = Partial
	default:
		g.Status = Pass
	}
}

func (r *Result) count(status Status) int {
	n := 0
	for _, scenario := range r.Scenarios {
		if scenario.Status == status {
			n++
		}
	}
	return n
}

// Prepare makes sure that dir takes reports, and removes the last run's, so that a run which is
// killed leaves no old verdict behind.
func Prepare(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for _, name := range []string{jsonFile, matrixFile} {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, nil, 0o644); err != nil {
			return err
		}
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	return nil
}

// Save writes every report file into dir, which must exist.
func (r *Result) Save(dir string) error {
	data, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return fmt.Errorf("encode the report: %w", err)
	}
	return errors.Join(
		os.WriteFile(filepath.Join(dir, jsonFile), append(data, '\n'), 0o644),
		os.WriteFile(filepath.Join(dir, matrixFile), []byte(r.markdown()), 0o644),
	)
}
