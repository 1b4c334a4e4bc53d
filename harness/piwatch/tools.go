package piwatch

import (
	"fmt"
	"slices"
	"strings"

	"pivi/harness/fault"
	"pivi/internal/proc/procs"
)

// refusalMark starts a refusal of node/confine.ts, which must not pass for one of the user's extension.
const refusalMark = "pivi-e2e:"

// ThrownByHandler ends the fault of a call that never reached its tool.
const ThrownByHandler = "A tool_call handler threw that."

// ToolCalls are the calls of tools, in Pis of any mode.
type ToolCalls struct {
	log      *monitorLog
	expected []ToolResult
	// refusable means that only a slip or a throwing handler is a fault.
	refusable bool
}

// ToolResult is how a call ended.
type ToolResult struct {
	Tool, Text string
	Failed     bool
	// Aborted means that it ended after an abort.
	Aborted bool
}

// Results returns those so far, oldest first. A stored session's are not among them.
func (c *ToolCalls) Results() (results []ToolResult) {
	for _, result := range c.log.entries("result") {
		results = append(results, ToolResult{Tool: result.Name, Text: result.Text, Failed: result.Failed, Aborted: result.Aborted})
	}
	return results
}

// AllowFailure makes it no fault that the tool fails with a result that holds text.
func (c *ToolCalls) AllowFailure(tool, text string) {
	c.expected = append(c.expected, ToolResult{Tool: tool, Text: text})
}

// AllowRefusals makes it no fault that any call fails, unless by a slip in the code or a handler that throws. Nor is it one
// that a renderCall throws while the arguments stream, since Pi then only shows the tool's name.
func (c *ToolCalls) AllowRefusals() { c.refusable = true }

// AnyRunning reports whether a call has no result yet.
func (c *ToolCalls) AnyRunning() bool { return len(c.running()) > 0 }

func (c *ToolCalls) isExpected(result entry) bool {
	if c.refusable && (result.cause == nil || !result.cause.Slip && !result.cause.InHandler) {
		return true
	}
	return slices.ContainsFunc(c.expected, func(expected ToolResult) bool {
		return expected.Tool == result.Name && strings.Contains(result.Text, expected.Text) &&
			(!strings.HasPrefix(result.Text, refusalMark) || strings.HasPrefix(expected.Text, refusalMark))
	})
}

// Faults returns the failures that no step expected. beforeTakeDown is the number of results at that time.
//
// A call may fail if the take-down or an abort cut it short, or if another tool made it and gets
// the error. A mistake in the tool's code is a fault even then.
func (c *ToolCalls) Faults(beforeTakeDown int) (faults []fault.Fault) {
	for i, result := range c.log.entries("result") {
		if !result.Failed || c.isExpected(result) {
			continue
		}
		mistake := result.cause != nil && result.cause.Mistake
		if mistake || (i < beforeTakeDown && !result.Aborted && !result.Nested) {
			text := result.Text + result.frames()
			if result.cause != nil && result.cause.InHandler {
				text += "\n" + ThrownByHandler
			}
			faults = append(faults, fault.Fault{Source: fmt.Sprintf("the tool %q failed", result.Name), Text: text, At: result.time()})
		}
	}
	if c.log.readError != nil {
		faults = append(faults, fault.Fault{Source: fault.CannotTell, Text: c.log.readError.Error()})
	}
	return faults
}

// running returns the calls that have no result, in the Pis that are alive.
func (c *ToolCalls) running() []entry {
	type call struct {
		pid int
		id  string
	}
	ended := map[call]bool{}
	for _, result := range c.log.entries("result") {
		ended[call{result.Pid, result.ID}] = true
	}
	return slices.DeleteFunc(slices.Clone(c.log.entries("call")), func(e entry) bool {
		return ended[call{e.Pid, e.ID}] || !procs.Alive(e.Pid)
	})
}
