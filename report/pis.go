package report

import (
	"cmp"
	"slices"
)

// Difference is a scenario that passes on one Pi and fails on another. It passes on a Pi only if every round did.
type Difference struct {
	Name     string   `json:"name"`
	Location string   `json:"location"`
	PassesOn []string `json:"passes_on"`
	FailsOn  []string `json:"fails_on"`
}

// Tally is how some scenarios went on one Pi.
type Tally struct {
	Pi     string `json:"pi"`
	Status Status `json:"status"`
	Passed int    `json:"passed"`
}

// column is the part of a run that one Pi played.
type column struct {
	pi        string
	scenarios []Scenario
	// violated and statuses go by location.
	violated map[string]bool
	statuses map[string]Status
}

func (r *Result) columns() (columns []column) {
	for _, pi := range r.Pis {
		c := column{pi: pi, violated: map[string]bool{}, statuses: map[string]Status{}}
		for _, violation := range r.Violations {
			if violation.Pi == pi {
				c.violated[violation.Location] = true
				c.statuses[violation.Location] = Fail
			}
		}
		for _, scenario := range r.Scenarios {
			if scenario.Pi != pi {
				continue
			}
			c.scenarios = append(c.scenarios, scenario)
			if soFar := c.statuses[scenario.Location]; soFar == "" || soFar == Pass || scenario.Status == Fail {
				c.statuses[scenario.Location] = scenario.Status
			}
		}
		columns = append(columns, c)
	}
	return columns
}

// comparePis fills in the differences, and how each goal went on each Pi.
func (r *Result) comparePis() {
	columns := r.columns()
	for i := range r.Goals {
		r.Goals[i].Pis = nil
		for _, c := range columns {
			alone := r.Goals[i]
			alone.conclude(c.scenarios, c.violated)
			r.Goals[i].Pis = append(r.Goals[i].Pis, Tally{Pi: c.pi, Status: alone.Status, Passed: alone.Passed})
		}
	}
	r.Differences = nil
	listed := map[string]bool{}
	violations := r.violationsByAttempt()
	for i, scenario := range r.Scenarios {
		on := map[Status][]string{}
		for _, c := range columns {
			status := c.statuses[scenario.Location]
			on[status] = append(on[status], c.pi)
		}
		r.Scenarios[i].PassesOn = nil
		if scenario.Status == Fail || len(violations[scenario.attempt()]) > 0 {
			r.Scenarios[i].PassesOn = on[Pass]
		}
		if len(on[Pass]) > 0 && len(on[Fail]) > 0 && !listed[scenario.Location] {
			listed[scenario.Location] = true
			r.Differences = append(r.Differences, Difference{scenario.Name, scenario.Location, on[Pass], on[Fail]})
		}
	}
}

// differencesFirst orders the scenarios for a list of failures.
func (r *Result) differencesFirst() []Scenario {
	return slices.SortedStableFunc(slices.Values(r.Scenarios), func(a, b Scenario) int {
		return cmp.Compare(min(len(b.PassesOn), 1), min(len(a.PassesOn), 1))
	})
}
