package harness

import (
	"fmt"
	"slices"
	"strings"

	"pivi/internal/proc/procs"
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

// fenceMark starts a refusal of node/fence.ts, which must not pass for one of the user's extension.
const fenceMark = "pivi-e2e:"

func (w *World) isExcused(result sighting) bool {
	return slices.ContainsFunc(w.expectedFailures, func(excuse ToolResult) bool {
		return excuse.Tool == result.Name && strings.Contains(result.Text, excuse.Text) &&
			(!strings.HasPrefix(result.Text, fenceMark) || strings.HasPrefix(excuse.Text, fenceMark))
	})
}

// toolFaults takes how many results there were before the take-down. A call that it or an abort cut short
// may fail, and so may one whose calling tool gets the error, but not by a mistake in its code.
func (w *World) toolFaults(timely int) (faults []Fault) {
	for i, result := range w.witness.sightings("result") {
		if !result.Failed || w.isExcused(result) {
			continue
		}
		if cause := w.witness.causeOf(result); cause.Mistake || (i < timely && !result.Aborted && !result.Nested) {
			faults = append(faults, Fault{
				Source: fmt.Sprintf("the tool %q failed", result.Name), Text: result.Text + cause.frames(), At: result.time(),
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
