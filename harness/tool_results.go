package harness

import (
	"fmt"
	"slices"
	"strings"

	"pivi/internal/procs"
)

// ToolResult is how a call of a tool ended, in a Pi of any mode.
type ToolResult struct {
	Tool, Text string
	Failed     bool
}

// ToolResults returns the results so far, oldest first. A stored session's are not among them.
func (w *World) ToolResults() (results []ToolResult) {
	for _, result := range w.witness.sightings("result") {
		results = append(results, ToolResult{Tool: result.Name, Text: result.Text, Failed: result.Failed})
	}
	return results
}

// ExcuseFailure makes it no fault that the tool fails with a result that holds text.
func (w *World) ExcuseFailure(tool, text string) {
	w.expectedFailures = append(w.expectedFailures, ToolResult{Tool: tool, Text: text})
}

// toolFaults leaves out a call that an abort cut short, and one whose failure is its calling tool's to handle.
func (w *World) toolFaults() (faults []Fault) {
	for _, result := range w.witness.sightings("result") {
		expected := slices.ContainsFunc(w.expectedFailures, func(excuse ToolResult) bool {
			return excuse.Tool == result.Name && strings.Contains(result.Text, excuse.Text)
		})
		if result.Failed && !result.Aborted && !result.Nested && !expected {
			faults = append(faults, Fault{
				Source: fmt.Sprintf("the tool %q failed", result.Name), Text: result.Text + w.witness.stackOf(result), At: result.time(),
			})
		}
	}
	if w.witness.trouble != nil {
		faults = append(faults, Fault{Source: cannotTell, Text: w.witness.trouble.Error()})
	}
	return faults
}

// runningTools returns the calls that have no result, in the Pis that are alive.
func (w *World) runningTools() []sighting {
	type call struct {
		pid int
		id  string
	}
	ended := map[call]bool{}
	for _, result := range w.witness.sightings("result") {
		ended[call{result.Pid, result.ID}] = true
	}
	return slices.DeleteFunc(w.witness.sightings("call"), func(s sighting) bool {
		return ended[call{s.Pid, s.ID}] || !procs.Alive(s.Pid)
	})
}
