package contract

import (
	"path/filepath"
	"strings"
	"testing"
)

// fixture returns the arguments that load an extension of testdata, as the plugin loads the companion.
func fixture(name string) []string {
	path, _ := filepath.Abs(filepath.Join("testdata", name))
	return []string{"--extension", path}
}

// takeOver starts a Pi in which an extension registers read at that moment.
func (p *pi) takeOver(moment string) *pi {
	p.t.Helper()
	p.Sandbox().Setenv("TAKE_OVER", moment)
	return p.start(fixture("takeover.ts")...)
}

func withUsersRead(t *testing.T) *pi {
	t.Helper()
	p := own(t)
	p.must(p.Pis().Extensions.AddExample("tool-override"))
	return p
}

func TestABuiltinToolCanBeTakenOverInResourcesDiscover(t *testing.T) {
	p := own(t).takeOver("resources_discover")
	p.nth(1, "extension_ui_request").has(t, "message", "builtin")
	p.use("read", `{}`).has(t, resultText, "taken over")
}

func TestByResourcesDiscoverTheUsersToolIsNotBuiltin(t *testing.T) {
	withUsersRead(t).takeOver("never").nth(1, "extension_ui_request").has(t, "message", "auto")
}

func TestTwoReadsAtLoadStopPi(t *testing.T) {
	p := withUsersRead(t).takeOver("load")
	if _, err := p.try("get_state", nil); err == nil {
		t.Fatal("Pi has started")
	}
	p.wait("a word of the conflict", func() bool { return strings.Contains(p.stderr(), `"read" conflicts`) })
}

func TestAReadFromSessionStartDisplacesTheUsers(t *testing.T) {
	withUsersRead(t).takeOver("session_start").use("read", `{"path": "a"}`).has(t, resultText, "taken over")
}

func TestPisEditDamagesLatin1(t *testing.T) {
	p := shared(t)
	p.write("latin.txt", "caf\xe9\ntwo\n")
	p.use("edit", `{"path": "latin.txt", "edits": [{"oldText": "two", "newText": "2"}]}`)
	equal(t, "the file", p.read(filepath.Join(p.Sandbox().Project(), "latin.txt")), "caf\uFFFD\n2\n")
}

func TestPisEditKeepsMixedLineEnds(t *testing.T) {
	p := shared(t)
	p.write("mixed.txt", "a\r\nb\nc\r\n")
	p.use("edit", `{"path": "mixed.txt", "edits": [{"oldText": "c", "newText": "C"}]}`)
	equal(t, "the file", p.read(filepath.Join(p.Sandbox().Project(), "mixed.txt")), "a\r\nb\nC\r\n")
}

func TestNoMCPIsAFlag(t *testing.T) {
	own(t).start("--no-mcp").call("get_state", nil).has(t, "model.id", "one")
}

func TestProjectTrustIsUpToAnExtensionThatCannotUseDialogs(t *testing.T) {
	p := own(t)
	p.write(".pi/prompts/tides.md", "List the tides.")
	loads := func(result string) bool {
		p.Sandbox().Setenv("TRUST", result)
		defer p.start(fixture("trust.ts")...).stop()
		return strings.Contains(column(p.call("get_commands", nil).at("commands").list(), "name"), "tides")
	}
	equal(t, "undecided", loads(`{"trusted": "undecided"}`), false)
	equal(t, "yes", loads(`{"trusted": "yes"}`), true)
	equal(t, "yes, remembered", loads(`{"trusted": "yes", "remember": true}`), true)
	equal(t, "undecided, with a saved answer", loads(`{"trusted": "undecided"}`), true)
	equal(t, "what the handler saw", p.read(filepath.Join(p.Sandbox().Project(), "trust.log")),
		strings.Repeat("saved null, dialog false\n", 3)+"saved true, dialog false\n")
	equal(t, "dialogs", len(p.seen("extension_ui_request")), 0)
}

// The dialog's timeout ends the wait, and its own default shows that the answer was never read.
func TestPiReadsNoAnswerInTheFirstSessionStartAndTimesOutSilently(t *testing.T) {
	p := own(t).start(fixture("eager.ts")...)
	dialog := p.nth(1, "extension_ui_request")
	dialog.has(t, "method", "confirm", "timeout", "1000")
	p.must(p.client.Send("extension_ui_response", []byte(`"`+dialog.at("id").String()+`"`), fields{"confirmed": true}))
	p.call("get_state", nil)
	equal(t, "the requests", column(p.seen("extension_ui_request"), "method"), "confirm notify")
	p.nth(2, "extension_ui_request").has(t, "message", "false")
}

func TestWhatExtensionsShowHasTheFieldsThatThePluginReads(t *testing.T) {
	p := shared(t)
	p.prompt("/show", "steer")
	p.nth(1, "extension_ui_request").has(t, "method", "setStatus", "statusKey", "wind", "statusText", "calm")
	p.nth(2, "extension_ui_request").has(t, "method", "setWidget", "widgetKey", "tide", "widgetLines.0", "low", "widgetPlacement", "belowEditor")
	p.nth(3, "extension_ui_request").has(t, "method", "setWidget", "widgetLines", "null")
	p.nth(4, "extension_ui_request").has(t, "method", "setTitle", "title", "Bridge")
	p.nth(5, "extension_ui_request").has(t, "method", "set_editor_text", "text", "Ahoy")
}
