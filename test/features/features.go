// Package features runs this repository's scenarios under go test.
//
// go test gives a package ten minutes, which is too little for all the scenarios on two cores. So each kind of
// feature has a package below this one.
package features

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode"

	"pivi/internal/feature"
	"pivi/report"
	"pivi/test/luatest"
	"pivi/test/needs"
	"pivi/test/program"
)

// closingTime is what an interrupted run gets to take its scenarios down and write its report.
const closingTime = 30 * time.Second

var aboutChanges = regexp.MustCompile(`^(capture|changes|review|rewind|tree)\b`)

// kindOf names the package that runs a feature file.
func kindOf(path string) string {
	switch {
	case filepath.Dir(path) == "features/steps":
		return "steps"
	case filepath.Dir(path) != "features":
		return "subfolders"
	case unicode.IsDigit(rune(filepath.Base(path)[0])):
		return "goals"
	case aboutChanges.MatchString(filepath.Base(path)):
		return "changes"
	}
	return "capabilities"
}

// Run runs each scenario of a kind once. The race detector, which slows them, gets only those of the sample.
func Run(t *testing.T, kind string) {
	t.Helper()
	scenarios := prepare(t, kind)
	if program.HasRaceDetector() {
		var sample []*feature.Scenario
		sample, scenarios = splitSample(scenarios)
		mustPass(t, locations(sample, kind), "-race")
	}
	mustPass(t, locations(scenarios, kind), "-race=false")
}

// RunAgain runs the scenarios of a kind with more flags of pivi-e2e.
func RunAgain(t *testing.T, kind string, flags ...string) {
	t.Helper()
	mustPass(t, append(locations(prepare(t, kind), kind), flags...), "-race=false")
}

func prepare(t *testing.T, kind string) []*feature.Scenario {
	t.Helper()
	needs.Pi(t)
	luatest.DependOn(t, "features", "fixtures", "plugin", "lua", "companion", "doc")
	t.Chdir("../../..")
	scenarios := loadScenarios(t)
	if len(locations(scenarios, kind)) == 0 {
		t.Fatalf("no scenario is of the kind %q", kind)
	}
	return scenarios
}

func loadScenarios(t *testing.T) []*feature.Scenario {
	t.Helper()
	suite, err := feature.Load([]string{"features"})
	if err != nil {
		t.Fatal(err)
	}
	return suite.Scenarios
}

func locations(scenarios []*feature.Scenario, kind string) (list []string) {
	for _, scenario := range scenarios {
		if kindOf(scenario.File.Path) == kind {
			list = append(list, scenario.Location())
		}
	}
	return list
}

func mustPass(t *testing.T, paths []string, buildFlag string) {
	t.Helper()
	// Given no path, pivi-e2e would run every scenario.
	if len(paths) == 0 {
		return
	}
	binary := program.Build(t, "pivi-e2e", buildFlag)
	if problem := Play(t, binary, t.TempDir(), paths...); problem != "" {
		t.Error(problem)
	}
}

// Play runs pivi-e2e within the test's time limit, with its reports in out. It returns what went wrong, or nothing.
func Play(t *testing.T, binary, out string, arguments ...string) (problem string) {
	t.Helper()
	ctx := t.Context()
	if deadline, limited := t.Deadline(); limited {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-closingTime))
		defer cancel()
	}
	return run(ctx, binary, out, arguments...)
}

// run returns what went wrong, or nothing. It leaves out the scenarios that passed, since a long log gets cut.
func run(ctx context.Context, binary, out string, arguments ...string) (problem string) {
	command := exec.CommandContext(ctx, binary, append([]string{"--out", out}, arguments...)...)
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	var stderr strings.Builder
	command.Stderr = &stderr
	ended := command.Run()
	if ended == nil {
		return ""
	}
	problem = fmt.Sprintf("pivi-e2e: %v\n%s", ended, &stderr)
	if result, err := report.Load(out); err == nil {
		problem = causes(result) + problem + details(result)
	}
	if ctx.Err() != nil {
		return "go test's time limit ended the run; give it more with -timeout 30m\n" + problem
	}
	return problem
}

// causes has two lines for each failure.
func causes(result *report.Result) string {
	var text strings.Builder
	for _, scenario := range result.Failed() {
		if scenario.Error != "" {
			fmt.Fprintf(&text, "%s: %s\n  %s: %s\n", scenario.Location, scenario.Name, brief(scenario.Evidence.Step), brief(scenario.Error))
		}
		for _, violation := range result.Violations {
			if violation.Location == scenario.Location {
				fmt.Fprintf(&text, "%s: %s\n  the %s guard: %s\n", scenario.Location, scenario.Name, violation.Guard, brief(violation.Detail))
			}
		}
	}
	return text.String()
}

func brief(text string) string {
	return fmt.Sprintf("%.300s", strings.Join(strings.Fields(text), " "))
}

// details is the end of pivi-e2e's own output, without the matrix.
func details(result *report.Result) string {
	var text strings.Builder
	result.Goals = nil
	report.NewConsole(&text).Print(result, "")
	return text.String()
}
