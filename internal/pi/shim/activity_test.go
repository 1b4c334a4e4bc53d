package shim

import (
	"testing"

	"pivi/internal/pi/pirpc"
)

func TestAToolLastsUntilExtensionsLetGoOfItsResult(t *testing.T) {
	doing := activity{tools: map[string]string{}}
	for _, step := range []struct {
		line     string
		isPaused bool
	}{
		{`{"type":"agent_start"}`, false},
		{`{"type":"message_start","message":{"role":"assistant"}}`, false},
		{`{"type":"tool_execution_start","toolCallId":"1","toolName":"bash"}`, true},
		{`{"type":"tool_execution_end","toolCallId":"1"}`, false},
		{`{"type":"message_start","message":{"role":"toolResult"}}`, true},
		{`{"type":"message_end","message":{"role":"toolResult"}}`, false},
	} {
		doing.received(pirpc.Parse([]byte(step.line)))
		if paused, _ := doing.busy(Rest{Tool: true}); paused != step.isPaused {
			t.Errorf("after %s, paused is %t", step.line, paused)
		}
		if _, err := doing.busy(Rest{}); err == nil {
			t.Errorf("after %s, Pi is taken to be idle", step.line)
		}
	}
}
