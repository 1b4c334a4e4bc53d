package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pivi/internal/feature"
	"pivi/report"
)

// lastFailures reads the scenarios that failed or broke a guard in the run whose reports are in dir.
func lastFailures(dir string) ([]report.Scenario, error) {
	last, err := report.Load(dir)
	if err != nil {
		return nil, fmt.Errorf("--last-failed: %w", err)
	}
	// A scenario may have failed in several rounds, and on several Pis.
	seen := map[string]bool{}
	failed := slices.DeleteFunc(last.Failed(), func(scenario report.Scenario) (again bool) {
		again, seen[scenario.Location] = seen[scenario.Location], true
		return again
	})
	if len(failed) == 0 {
		return nil, errors.New("no scenario matches --last-failed: none failed in the last run")
	}
	return failed, nil
}

// filesOf lists the files of the scenarios that are still there.
func filesOf(scenarios []report.Scenario) (paths []string) {
	for _, scenario := range scenarios {
		if _, err := os.Stat(scenario.File()); err == nil {
			paths = append(paths, scenario.File())
		}
	}
	return slices.Compact(paths)
}

// failedAgain narrows chosen to the failures. Mending a feature moves its lines, so a failure is known by its
// file and name, and by its line only where that name has gone. Rows of an outline that share a name
// are told apart by their lines too, while those still fit.
func failedAgain(chosen []*feature.Scenario, failures []report.Scenario, narrowed bool, stderr io.Writer) ([]*feature.Scenario, error) {
	absolute := func(path string) string {
		full, _ := filepath.Abs(path) // both sides fail alike
		return full
	}
	byFile := map[string][]*feature.Scenario{}
	for _, scenario := range chosen {
		path := absolute(scenario.File.Path)
		byFile[path] = append(byFile[path], scenario)
	}
	wanted := map[*feature.Scenario]bool{}
	for _, failure := range failures {
		var both, named, placed []*feature.Scenario
		for _, scenario := range byFile[absolute(failure.File())] {
			sameLine := strings.HasSuffix(failure.Location, fmt.Sprintf(":%d", scenario.Line))
			switch sameName := scenario.Name == failure.Name; {
			case sameName && sameLine:
				both = append(both, scenario)
			case sameName:
				named = append(named, scenario)
			case sameLine:
				placed = append(placed, scenario)
			}
		}
		found := both
		for _, weaker := range [][]*feature.Scenario{named, placed} {
			if len(found) == 0 {
				found = weaker
			}
		}
		for _, scenario := range found {
			wanted[scenario] = true
		}
		if len(found) == 0 && !narrowed {
			printError(stderr, fmt.Errorf("--last-failed: %q is no longer at %s", failure.Name, failure.Location))
		}
	}
	if len(wanted) == 0 {
		return nil, errors.New("no scenario matches --last-failed: the last run's failures are not among those chosen; widen the choice")
	}
	return slices.DeleteFunc(slices.Clone(chosen), func(scenario *feature.Scenario) bool { return !wanted[scenario] }), nil
}
