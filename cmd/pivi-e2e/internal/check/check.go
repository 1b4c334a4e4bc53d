// Package check tries an extension that has no tests. It writes plain features for what the extension registers, and
// explains the failures of their run.
package check

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"pivi/cmd/pivi-e2e/internal/runner"
	"pivi/internal/feature"
	"pivi/internal/toolchain"
	"pivi/report"
)

// ErrNoExtension marks a path at which Pi finds nothing to load.
var ErrNoExtension = errors.New("there is no Pi extension")

// Check is one extension on its way to a verdict.
type Check struct {
	// Sources are the extension's files, or its one folder or package.
	Sources []toolchain.Source
	// Folder gets the features. Those of an earlier check are removed.
	Folder string
	// Risky also tries what may do harm outside the sandbox.
	Risky    bool
	Progress io.Writer

	registered registered
	// omitted is what no scenario tries, and seen is what the scenarios came upon.
	omitted []string
	seen    sightings
	drafts  map[string]draft
}

// Prepare looks at the extension in each Pi, and gives the plan its scenarios.
func (c *Check) Prepare(ctx context.Context, plan *runner.Plan, pis []toolchain.Tools) error {
	if err := os.MkdirAll(c.Folder, 0o755); err != nil {
		return fmt.Errorf("--out must name a folder that can be written: %w", err)
	}
	for _, pi := range pis {
		if err := c.survey(ctx, *plan, pi); err != nil {
			return err
		}
	}
	// Until here bad input leaves the features that the last reports name.
	if err := c.clearFolder(); err != nil {
		return err
	}
	drafts := loadDrafts()
	if c.registered.loaded {
		c.say("It has %s.", c.registered)
		drafts = c.allDrafts()
	}
	scenarios, err := c.write(c.Folder, drafts)
	plan.Scenarios = scenarios
	plan.Observe = c.observe
	return err
}

func (c *Check) say(format string, args ...any) {
	_, _ = fmt.Fprintln(c.Progress, report.Printable(fmt.Sprintf(format, args...)))
}

// Explain gives the findings of the run, and then what it did not try.
func (c *Check) Explain(result *report.Result) string {
	var blocks []string
	found := findingsOf(result, c.draftAt)
	for i, each := range found {
		blocks = append(blocks, each.describe(i+1, len(found)))
	}
	untried := "Not tried:\n  - " + strings.Join(c.untried(), "\n  - ") + "\n"
	return report.Printable(strings.Join(append(blocks, untried), "\n"))
}

// listed quotes no more names than a line can hold.
func listed(names []string) string {
	const most = 12
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

func (c *Check) draftAt(scenario report.Scenario) draft { return c.drafts[scenario.File()] }

func (c *Check) draftOf(scenario *feature.Scenario) draft { return c.drafts[scenario.File.Path] }
