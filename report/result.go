// Package report holds the result of a run, and its views: the terminal, matrix.md, report.json, junit.xml and index.html.
package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// format is the version of report.json.
const format = 1

const (
	jsonFile   = "report.json"
	matrixFile = "matrix.md"
)

// Status is how a run, a goal or a scenario ended.
type Status string

// Skipped is for scenarios alone; partial and notRun are for goals alone.
const (
	Pass    Status = "pass"
	Fail    Status = "fail"
	Skipped Status = "skipped"
	partial Status = "partial"
	notRun  Status = "not run"
)

// Result is everything that a run found. Conclude fills in the verdict, the goals' statuses and the differences.
type Result struct {
	Format      int               `json:"format"`
	Verdict     Status            `json:"verdict"`
	Interrupted bool              `json:"interrupted"`
	Versions    map[string]string `json:"versions"`
	DurationMS  int64             `json:"duration_ms"`
	// Pis names the Pis of a run that has several. Each scenario and violation then has one of them.
	Pis         []string     `json:"pis,omitempty"`
	Differences []Difference `json:"differences,omitempty"`
	Goals       []Goal       `json:"goals"`
	Scenarios   []Scenario   `json:"scenarios"`
	Violations  []Violation  `json:"violations"`
	Shard       *Shard       `json:"shard,omitempty"`
	// Selection is the arguments that narrowed the run to some of the project's scenarios.
	Selection string `json:"selection,omitempty"`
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
	// Pis has how it went on each of several Pis.
	Pis []Tally `json:"pis,omitempty"`
}

// Scenario is one chosen scenario, or one row of an outline. Its location, round and Pi are unique in a run.
type Scenario struct {
	Name       string   `json:"name"`
	Location   string   `json:"location"`
	Tags       []string `json:"tags"`
	Goals      []int    `json:"goals,omitempty"`
	Status     Status   `json:"status"`
	DurationMS int64    `json:"duration_ms"`
	Error      string   `json:"error"`
	Rerun      string   `json:"rerun,omitempty"`
	// Round counts from 1 in a run that repeats its scenarios, and is otherwise 0.
	Round int    `json:"round,omitempty"`
	Pi    string `json:"pi,omitempty"`
	// PassesOn names the other Pis on which a failed scenario passed.
	PassesOn []string `json:"passes_on,omitempty"`
	// Kept is the folder with a copy of the sandbox, and KeepError why that copy is not whole.
	Kept      string   `json:"kept,omitempty"`
	KeepError string   `json:"keep_error,omitempty"`
	Evidence  Evidence `json:"evidence,omitzero"`
	// Trace is packed for index.html, in a form of its own. It is stored beside report.json.
	Trace []byte `json:"-"`
}

// Evidence is the state of a scenario at the moment that it failed.
type Evidence struct {
	Step         string `json:"step,omitempty"`
	StepLocation string `json:"step_location,omitempty"`
	Screen       string `json:"screen,omitempty"`
	PiStderr     string `json:"pi_stderr,omitempty"`
	Clues        []Clue `json:"clues,omitempty"`
}

// Clue is something that may have caused a failure, such as a tool that still runs or a dialog that is open.
type Clue struct {
	Label string `json:"label"`
	Text  string `json:"text"`
}

// Violation is a guard that did not hold in the scenario at Location.
type Violation struct {
	Guard    string `json:"guard"`
	Scenario string `json:"scenario"`
	Location string `json:"location"`
	Detail   string `json:"detail"`
	Round    int    `json:"round,omitempty"`
	Pi       string `json:"pi,omitempty"`
	// Step is the step during which it happened, from 1. It is 0 for the take-down, and where that is not known.
	Step int `json:"step,omitempty"`
}

// attempt identifies one playing of a scenario.
type attempt struct {
	location string
	round    int
	pi       string
}

func (s Scenario) attempt() attempt  { return attempt{s.Location, s.Round, s.Pi} }
func (v Violation) attempt() attempt { return attempt{v.Location, v.Round, v.Pi} }

// File is the location without its line.
func (s Scenario) File() string { return s.Location[:max(0, strings.LastIndexByte(s.Location, ':'))] }

// Failed lists the scenarios whose steps failed, or that broke a guard.
func (r *Result) Failed() []Scenario {
	violated := map[attempt]bool{}
	for _, violation := range r.Violations {
		violated[violation.attempt()] = true
	}
	return slices.DeleteFunc(slices.Clone(r.Scenarios), func(s Scenario) bool { return s.Status != Fail && !violated[s.attempt()] })
}

// Conclude computes the verdict and each goal's status from the scenarios and violations.
func (r *Result) Conclude() {
	r.Format = format
	r.Verdict = Fail
	// Only a shard may have nothing to run.
	if passed := r.count(Pass); (passed > 0 || r.Shard != nil) && passed == len(r.Scenarios) && len(r.Violations) == 0 && !r.Interrupted {
		r.Verdict = Pass
	}
	violated := map[string]bool{}
	for _, violation := range r.Violations {
		violated[violation.Location] = true
	}
	for i := range r.Goals {
		r.Goals[i].conclude(r.Scenarios, violated)
	}
	r.comparePis()
	// Readers of report.json get lists, never null.
	r.Goals = append([]Goal{}, r.Goals...)
	r.Scenarios = append([]Scenario{}, r.Scenarios...)
	r.Violations = append([]Violation{}, r.Violations...)
}

func (g *Goal) conclude(scenarios []Scenario, violated map[string]bool) {
	g.Passed = 0
	g.DurationMS = 0
	failed := false
	// A repeated scenario has passed only if every round did.
	passed := map[string]bool{}
	for _, scenario := range scenarios {
		if !slices.Contains(scenario.Goals, g.Number) {
			continue
		}
		g.DurationMS += scenario.DurationMS
		if scenario.Status == Fail || violated[scenario.Location] {
			failed = true
		}
		soFar, seen := passed[scenario.Location]
		passed[scenario.Location] = (soFar || !seen) && scenario.Status == Pass && !violated[scenario.Location]
	}
	for _, always := range passed {
		if always {
			g.Passed++
		}
	}
	g.Status = statusOf(failed, g.Passed, g.Total)
}

// statusOf is that of a group of scenarios.
func statusOf(failed bool, passed, total int) Status {
	switch {
	case failed:
		return Fail
	case passed == 0:
		return notRun
	case passed < total:
		return partial
	}
	return Pass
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
	for _, name := range []string{jsonFile, matrixFile, junitFile, pageFile, tracesFile} {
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
		os.WriteFile(filepath.Join(dir, matrixFile), []byte(r.Markdown()), 0o644),
		r.saveViews(dir),
	)
}
