package task

import (
	"fmt"
	"time"
)

// Prompts is how many prompts a trial takes.
const Prompts = 2

// Limits bound a trial.
type Limits struct {
	Trial, Turn, TestRun time.Duration
	// Of a trial.
	ToolCalls, TestRuns int
	// Of a turn.
	Events, Blocks int

	SourceUnits, OutputKiB, PromptCharacters int
}

// DefaultLimits are the ones that the docs state.
func DefaultLimits() Limits {
	return Limits{
		Trial: 10 * time.Minute, Turn: 2 * time.Minute, TestRun: 5 * time.Second,
		ToolCalls: 24, TestRuns: 8, Events: 2048, Blocks: 64,
		SourceUnits: 8192, OutputKiB: 16, PromptCharacters: 4096,
	}
}

// Variable is the entry of Pi's environment that gives the tools their limits.
func (l Limits) Variable() string {
	return fmt.Sprintf(`PI_TRIAL_LIMITS={"toolCalls":%d,"testRuns":%d,"sourceUnits":%d,"outputKiB":%d,"testMs":%d}`,
		l.ToolCalls, l.TestRuns, l.SourceUnits, l.OutputKiB, l.TestRun.Milliseconds())
}
