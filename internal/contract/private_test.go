package contract

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// companion/trust.ts relies on this.
func TestEveryTrustHandlerAndPisOwnQuestionShareOneContext(t *testing.T) {
	p := own(t)
	p.write(".pi/prompts/tides.md", "List the tides.")
	p.Setenv("TRUST", `{"trusted": "undecided"}`)
	p.start(slices.Concat(fixture("lend.ts"), fixture("trust.ts"))...)
	equal(t, "trusted", strings.Contains(column(p.call("get_commands", nil).at("commands").list(), "name"), "tides"), true)
	handler, question, _ := strings.Cut(p.read(filepath.Join(p.Project(), "trust.log")), "\n")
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
	p.nth(1, "extension_ui_request").has(t, "message", "-- word . in "+p.Project())
}
