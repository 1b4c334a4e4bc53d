package report

import (
	"encoding/xml"
	"fmt"
	"strings"
)

const junitFile = "junit.xml"

type junitTotals struct {
	Name     string       `xml:"name,attr"`
	Tests    int          `xml:"tests,attr"`
	Failures int          `xml:"failures,attr"`
	Errors   int          `xml:"errors,attr"`
	Skipped  int          `xml:"skipped,attr"`
	Time     junitSeconds `xml:"time,attr"`
}

type junitRun struct {
	XMLName xml.Name `xml:"testsuites"`
	junitTotals
	Suites []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitTotals
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr"`
	Line    string        `xml:"line,attr"`
	Time    junitSeconds  `xml:"time,attr"`
	Failure *junitFailure `xml:"failure"`
	Skipped *struct{}     `xml:"skipped"`
}

type junitFailure struct {
	Type    string `xml:"type,attr"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// junitSeconds counts milliseconds, and is written in seconds.
type junitSeconds int64

func (ms junitSeconds) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%.3f", float64(ms)/1000), nil
}

func (t *junitTotals) add(test junitCase) {
	t.Tests++
	t.Time += test.Time
	if test.Failure != nil {
		t.Failures++
	} else if test.Skipped != nil {
		t.Skipped++
	}
}

// junit has a suite for each feature file, and a case for each scenario.
func (r *Result) junit() ([]byte, error) {
	run := junitRun{junitTotals: junitTotals{Name: "pivi-e2e" + r.caveats()}}
	suites := map[string]*junitSuite{}
	violations := r.violationsByAttempt()
	namesakes := map[[2]string]int{}
	for _, scenario := range r.Scenarios {
		test := scenario.junit(violations[scenario.attempt()])
		// CI services take cases of one name for one test, and an outline's rows often share theirs.
		key := [2]string{test.File, test.Name}
		if namesakes[key]++; namesakes[key] > 1 {
			test.Name += " (line " + test.Line + ")"
		}
		if suites[test.File] == nil {
			suites[test.File] = &junitSuite{junitTotals: junitTotals{Name: test.File}}
			run.Suites = append(run.Suites, suites[test.File])
		}
		suite := suites[test.File]
		suite.Cases = append(suite.Cases, test)
		suite.add(test)
		run.add(test)
	}
	run.Time = junitSeconds(r.DurationMS)
	data, err := xml.MarshalIndent(run, "", "  ")
	return fmt.Appendf(nil, "%s%s\n", xml.Header, data), err
}

func (r *Result) violationsByAttempt() map[attempt][]Violation {
	found := map[attempt][]Violation{}
	for _, violation := range r.Violations {
		found[violation.attempt()] = append(found[violation.attempt()], violation)
	}
	return found
}

// junit gives a case one failure at most, since many readers show only the first.
func (s Scenario) junit(violations []Violation) junitCase {
	file := oneLine(s.Location)
	line := ""
	if colon := strings.LastIndexByte(file, ':'); colon >= 0 {
		line = file[colon+1:]
		file = file[:colon]
	}
	test := junitCase{Name: oneLine(s.Name), Class: file, File: file, Line: line, Time: junitSeconds(s.DurationMS)}
	if marks := s.attempt().marks(); marks != nil {
		test.Name += " (" + strings.Join(marks, ", ") + ")"
	}
	var guards strings.Builder
	for _, violation := range violations {
		guards.WriteString("VIOLATION of the " + oneLine(violation.Guard) + " guard:\n" + s.stepOf(violation) + indent("    ", violation.Detail))
	}
	switch {
	case s.Status == Fail:
		test.Failure = &junitFailure{Type: "step", Message: firstLine(s.Error), Text: s.failure() + guards.String()}
	case len(violations) > 0:
		message := firstLine(violations[0].Guard + " guard: " + violations[0].Detail)
		test.Failure = &junitFailure{Type: "violation", Message: message, Text: guards.String() + s.clues() + s.advice()}
	case s.Status != Pass:
		test.Skipped = &struct{}{}
	}
	return test
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return oneLine(line)
}
