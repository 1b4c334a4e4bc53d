package runner

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"pivi/guards"
	"pivi/harness"
)

// keep returns the part of a take-down that copies the sandbox, if the scenario failed or broke a guard.
// Each copy gets a new folder, so none is ever overwritten.
func (p *play) keep(failed bool) func(*harness.Findings) {
	return func(findings *harness.Findings) {
		if p.KeepIn == "" || !failed && len(guards.Check(findings)) == 0 {
			return
		}
		name := strings.TrimSuffix(filepath.Base(p.source.File.Path), ".feature")
		var folder string
		err := os.MkdirAll(p.KeepIn, 0o755)
		if err == nil {
			folder, err = os.MkdirTemp(p.KeepIn, fmt.Sprintf("%.50s-%d-*", name, p.source.Line))
		}
		if err == nil {
			err = p.world.Sandbox().CopyTo(folder)
		}
		if p.outcome.scenario.Kept = folder; err != nil {
			p.outcome.scenario.KeepError = err.Error()
		}
	}
}
