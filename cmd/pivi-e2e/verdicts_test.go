package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"pivi/report"
)

// wishes reads the description of the scenario at a location. "Fails:" starts a text that its failure
// must have, and "Lacks:" one that it must not. A scenario with neither must pass.
func wishes(t *testing.T, location string) (has, lacks []string) {
	path, line, _ := strings.Cut(location, ":")
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	number, _ := strconv.Atoi(line)
	lines := strings.Split(string(source), "\n")
	for !strings.HasPrefix(lines[number-1], "  Scenario") {
		number--
	}
	for _, line := range lines[number:] {
		if text, found := strings.CutPrefix(line, "    Fails: "); found {
			has = append(has, text)
		} else if text, found := strings.CutPrefix(line, "    Lacks: "); found {
			lacks = append(lacks, text)
		} else {
			break
		}
	}
	return has, lacks
}

// account is all that the result holds against a scenario.
func account(result report.Result, scenario report.Scenario) string {
	var text strings.Builder
	text.WriteString(scenario.Error + scenario.Evidence.PiStderr)
	for _, clue := range scenario.Evidence.Clues {
		fmt.Fprintf(&text, "\n%s: %s", clue.Label, clue.Text)
	}
	for _, violation := range result.Violations {
		if violation.Location == scenario.Location {
			fmt.Fprintf(&text, "\n%s guard, step %d: %s", violation.Guard, violation.Step, violation.Detail)
		}
	}
	return text.String()
}

func TestEachScenarioGetsItsVerdict(t *testing.T) {
	out := t.TempDir()
	// Some sit out a deadline, and need no core for that.
	command := exec.Command("pivi-e2e", "--out", out, "--jobs", "3", "--timeout", "15s", "testdata/verdicts")
	command.Env = append(os.Environ(), toolEnvironment(t)...)
	output, err := command.CombinedOutput()
	if exitCode(err) != 1 {
		t.Fatalf("want exit code 1: %v\n%s", err, output)
	}
	var result report.Result
	if data, err := os.ReadFile(filepath.Join(out, "report.json")); err != nil || json.Unmarshal(data, &result) != nil || len(result.Scenarios) == 0 {
		t.Fatalf("no report: %v\n%s", err, output)
	}
	for _, scenario := range result.Scenarios {
		t.Run(scenario.Name, func(t *testing.T) {
			has, lacks := wishes(t, scenario.Location)
			text := account(result, scenario)
			if len(has) == 0 && (text != "" || scenario.Status != report.Pass) {
				t.Errorf("%s must pass:\n%s", scenario.Location, text)
			}
			for _, part := range has {
				if !strings.Contains(text, part) {
					t.Errorf("%s must fail with %q:\n%s", scenario.Location, part, text)
				}
			}
			for _, part := range lacks {
				if strings.Contains(text, part) {
					t.Errorf("%s must fail without %q:\n%s", scenario.Location, part, text)
				}
			}
		})
	}
}
