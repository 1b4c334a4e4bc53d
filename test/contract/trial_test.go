package contract

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pivi/harness"
)

func TestPromptFlagsKeepTheUsersPromptFilesOut(t *testing.T) {
	p := own(t)
	for _, name := range []string{"SYSTEM.md", "APPEND_SYSTEM.md", "AGENTS.md"} {
		p.must(os.WriteFile(filepath.Join(p.Sandbox().AgentDir(), name), []byte("From a file"), 0o600))
	}
	p.start("--no-context-files", "--system-prompt", "From the flag", "--append-system-prompt", "").run("Hi", says("Hello."))
	if system := p.lastRequest().System; !strings.Contains(system, "From the flag") || strings.Contains(system, "From a file") {
		t.Errorf("the system prompt is %q", system)
	}
}

func TestSequentialCallsEachFollowTheirOwnStartEventAndUnknownToolsHaveOneToo(t *testing.T) {
	p := own(t)
	extension := filepath.Join(p.Sandbox().Project(), "count.ts")
	p.must(os.WriteFile(extension, []byte(`export default (pi) => {
		let starts = 0;
		pi.on("tool_execution_start", () => void starts++);
		pi.registerTool({
			name: "count", label: "Count", description: "Count", parameters: { type: "object" }, executionMode: "sequential",
			execute: async () => ({ content: [{ type: "text", text: String(starts) }], details: {} }),
		});
	}`), 0o600))
	count := harness.Call{Tool: "count", Arguments: "{}"}
	unknown := harness.Call{Tool: "unknown", Arguments: "{}"}
	p.start("--extension", extension).run("Count", harness.Reply{Calls: []harness.Call{count, unknown, count}}, says("Done."))
	ends := p.seen("tool_execution_end")
	equal(t, "the first count", ends[0].at("result.content.0.text").String(), "1")
	equal(t, "the second count", ends[2].at("result.content.0.text").String(), "3")
}
