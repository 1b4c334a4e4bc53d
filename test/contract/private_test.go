package contract

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pivi/harness"
)

// companion/trust.ts relies on this.
func TestEveryTrustHandlerAndPisOwnQuestionShareOneContext(t *testing.T) {
	p := own(t)
	p.write(".pi/prompts/tides.md", "List the tides.")
	p.Sandbox().Setenv("TRUST", `{"trusted": "undecided"}`)
	p.start(slices.Concat(fixture("lend.ts"), fixture("trust.ts"))...)
	equal(t, "trusted", strings.Contains(column(p.call("get_commands", nil).at("commands").list(), "name"), "tides"), true)
	handler, question, _ := strings.Cut(p.read(filepath.Join(p.Sandbox().Project(), "trust.log")), "\n")
	equal(t, "the later handler", handler, "saved null, dialog true")
	for _, words := range []string{"Trust project folder? Trust|", "|Trust (this session only)|", "|Do not trust|"} {
		equal(t, question+" has "+words, strings.Contains(question, words), true)
	}
}

// companion/withdrawal.ts relies on this.
func TestAllExtensionsShareOneUI(t *testing.T) {
	p := own(t).start(slices.Concat(fixture("lend.ts"), fixture("eager.ts"))...)
	p.nth(1, "extension_ui_request").has(t, "method", "notify", "message", "true")
}

// companion/overlay.ts relies on this.
func TestGrepStartsRipgrepInTheSearchedFolderWithThePatternAndTheFolderLast(t *testing.T) {
	p := own(t).start(fixture("spawns.ts")...)
	p.prompt("/spawns", "steer")
	p.nth(1, "extension_ui_request").has(t, "message", "-- word . in "+p.Sandbox().Project())
}

// harness/node/runner.ts relies on this.
func TestHandlersCommandsAndToolsAllGoThroughTheExportedExtensionRunner(t *testing.T) {
	t.Parallel()
	p := newPi(t).start(fixture("throws.ts")...)
	p.run("Go", calls("break", "{}"), calls("read", `{"path": "a"}`), calls("write", `{"path": "/dev/null", "content": ""}`), says("Done."))
	p.prompt("/break", "steer")
	findings := p.Close(t.Context(), harness.Ending{Failed: true})
	p.reaping.Wait()
	found := fmt.Sprint(findings.Errors, findings.Tools)
	equal(t, "the write was fenced in "+found, strings.Contains(found, "/dev/null is outside the sandbox"), true)
	for _, where := range []string{"handler", "command", "tool", "gate"} {
		equal(t, "the "+where+"'s stack is in "+found, strings.Contains(found, where+" broke\n    at breakDown ("), true)
	}
}
