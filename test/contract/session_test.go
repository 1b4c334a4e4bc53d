package contract

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pivi/internal/pi/pirpc"
)

// store writes a session file of a format, and returns its path.
func (p *pi) store(format int, lines ...string) string {
	header := fmt.Sprintf(`{"type":"session","version":%d,"id":"stored","timestamp":"2026-01-01T00:00:00Z","cwd":%q}`, format, p.Sandbox().Project())
	p.write("stored.jsonl", header+"\n"+strings.Join(lines, "\n")+"\n")
	return filepath.Join(p.Sandbox().Project(), "stored.jsonl")
}

func (p *pi) open(path string) { p.call("switch_session", fields{"sessionPath": path}) }

func message(id, parent, text string) string {
	links := strings.Replace(fmt.Sprintf(`"id":%q,"parentId":%q,`, id, parent), `"parentId":""`, `"parentId":null`, 1)
	if id == "" {
		links = ""
	}
	return fmt.Sprintf(`{"type":"message",%s"timestamp":"2026-01-01T00:00:00Z",`+
		`"message":{"role":"user","content":[{"type":"text","text":%q}],"timestamp":1}}`, links, text)
}

func TestASessionFileIsAHeaderAndAChainOfEntries(t *testing.T) {
	p := shared(t)
	reply := calls("bash", `{"command": "true"}`)
	reply.Thinking = "Hm"
	reply.Text = "Look"
	p.run("Hi", reply, says("Done"))
	state := p.call("get_state", nil)
	lines := strings.Split(strings.TrimSuffix(p.read(state.at("sessionFile").String()), "\n"), "\n")
	decode([]byte(lines[0])).has(t, "type", "session", "version", "3", "id", state.at("sessionId").String(), "cwd", p.Sandbox().Project())
	parent := "null"
	for _, line := range lines[1:] {
		decode([]byte(line)).has(t, "parentId", parent, "timestamp", `\d{4}-.*Z`)
		parent = decode([]byte(line)).at("id").String()
	}
	decode([]byte(lines[len(lines)-3])).at("message").has(t, "role", "assistant", "stopReason", "toolUse",
		"content.0.type", "thinking", "content.0.thinking", "Hm", "content.1.type", "text", "content.1.text", "Look",
		"content.2.type", "toolCall", "content.2.name", "bash", "content.2.arguments.command", "true")
}

func TestAnExtensionsMessageIsAnnouncedOnceAndItsStateIsACustomEntry(t *testing.T) {
	p := shared(t)
	p.prompt("/note", "steer")
	p.nth(1, "message_end").at("message").has(t, "role", "custom", "customType", "memo", "content", "for all", "display", "true")
	p.call("get_entries", nil).has(t, "entries.-2.type", "custom", "entries.-1.type", "custom_message", "entries.-1.content", "for all")
	equal(t, "the entries announced", column(p.seen("entry_appended"), "entry.type"), "custom")
}

func TestANameIsAnEventAndAnEntry(t *testing.T) {
	p := shared(t)
	p.call("set_session_name", fields{"name": "Kestrel"})
	p.nth(1, "session_info_changed").has(t, "name", "Kestrel")
	p.call("get_state", nil).has(t, "sessionName", "Kestrel")
	p.call("get_entries", nil).at("entries.-1").has(t, "type", "session_info", "name", "Kestrel")
}

func TestGetEntriesGivesWhatCameSinceAndTheLeaf(t *testing.T) {
	p := shared(t)
	p.run("One", says("1"))
	mark := p.call("get_entries", nil).at("leafId").String()
	p.run("Two", says("2"))
	since := p.call("get_entries", fields{"since": mark})
	since.has(t, "entries.0.parentId", mark, "leafId", since.at("entries.-1.id").String())
	if _, err := p.try("get_entries", fields{"since": "absent"}); err == nil {
		t.Error("an unknown id was accepted")
	}
}

func TestAMoveInTheTreeIsNeitherAnnouncedNorStored(t *testing.T) {
	p := shared(t)
	p.run("One", says("1"))
	first := p.call("get_entries", nil).at("leafId").String()
	p.run("Two", says("2"))
	p.forget()
	p.prompt("/goto "+first, "steer")
	p.call("get_entries", nil).has(t, "leafId", first)
	equal(t, "the events", column(p.seen(""), "type"), "")
	p.open(p.sessionFile())
	equal(t, "the messages on reopening", p.said(), "One Two")
}

func TestTheLastEntryIsTheLeaf(t *testing.T) {
	p := shared(t)
	p.open(p.store(3, message("a", "", "A"), message("b", "a", "B"), message("c", "a", "C")))
	equal(t, "the messages", p.said(), "A C")
}

func TestALineThatWasCutOffIsSkipped(t *testing.T) {
	p := shared(t)
	p.open(p.store(3, message("a", "", "A"), message("x", "a", "X")[:40], message("b", "a", "B")))
	equal(t, "the messages", p.said(), "A B")
}

func TestAMissingParentSilentlyCutsTheHistory(t *testing.T) {
	p := shared(t)
	p.open(p.store(3, message("a", "", "A"), message("b", "gone", "B")))
	equal(t, "the messages", p.said(), "B")
}

func TestTheLaterOfTwoEqualIdsWins(t *testing.T) {
	p := shared(t)
	p.open(p.store(3, message("a", "", "Early"), message("a", "", "Late"), message("b", "a", "B")))
	equal(t, "the messages", p.said(), "Late B")
}

func TestOpeningAppendsOnlyBookkeeping(t *testing.T) {
	p := shared(t)
	p.open(p.store(3, message("a", "", "A")))
	equal(t, "the entries", column(p.entries(), "type"), "message thinking_level_change")
}

func TestOldFormatsAreRewrittenInPlace(t *testing.T) {
	p := shared(t)
	for format, lines := range map[int][]string{
		1: {message("", "", "A"), message("", "", "B")},
		2: {message("a", "", "A"), message("b", "a", "B")},
	} {
		path := p.store(format, lines...)
		p.open(path)
		equal(t, "the messages", p.said(), "A B")
		now := strings.Split(p.read(path), "\n")
		decode([]byte(now[0])).has(t, "version", "3", "id", "stored")
		decode([]byte(now[1])).has(t, "id", map[int]string{1: "[0-9a-f]+", 2: "a"}[format])
	}
}

func TestACycleRunsPiOutOfMemory(t *testing.T) {
	p := own(t)
	p.Sandbox().Setenv("NODE_OPTIONS", "--max-old-space-size=64")
	p.start().call("get_state", nil) // The heap is enough for a sound session.
	p.stop()
	p.start("--session", p.store(3, message("a", "b", "A"), message("b", "a", "B")))
	if _, err := p.try("get_state", nil); !errors.Is(err, pirpc.ErrClosed) {
		t.Fatalf("got %v, not Pi's end", err)
	}
	p.wait("word of the heap on stderr", func() bool { return strings.Contains(p.stderr(), "out of memory") })
}

func TestAnEmptySessionHasNoFileAndReopensById(t *testing.T) {
	p := own(t).start()
	state := p.call("get_state", nil)
	p.stop()
	if _, err := os.Stat(state.at("sessionFile").String()); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the file of an empty session: %v", err)
	}
	id := state.at("sessionId").String()
	p.start("--session-id", id, "--name", "Kestrel").call("get_state", nil).has(t, "sessionId", id, "sessionName", "Kestrel")
}

func TestTheSessionFolderIsTheFlagThenTheVariableThenTheSettingThenTheProjects(t *testing.T) {
	p := own(t)
	folder := func(args ...string) string {
		defer p.stop()
		return filepath.Dir(p.start(args...).sessionFile())
	}
	inProject := func(name string) string { return filepath.Join(p.Sandbox().Project(), name) }
	p.must(os.WriteFile(p.settingsFile(), []byte(`{"sessionDir": "~/global"}`), 0o600))
	p.write(".pi/settings.json", `{"sessionDir": "local"}`)
	p.Sandbox().Setenv("PI_CODING_AGENT_SESSION_DIR", inProject("variable"))
	equal(t, "with the flag", folder("--session-dir", inProject("flag")), inProject("flag"))
	equal(t, "with the variable", folder(), inProject("variable"))
	p.Sandbox().Setenv("PI_CODING_AGENT_SESSION_DIR", "")
	equal(t, "with the project's setting", strings.TrimPrefix(folder(), p.Sandbox().Project()+"/"), "local")
	p.must(os.RemoveAll(inProject(".pi")))
	equal(t, "with the global setting", folder(), filepath.Join(p.Sandbox().Root(), "home", "global"))
	dashed := "--" + strings.ReplaceAll(p.Sandbox().Project()[1:], "/", "-") + "--"
	equal(t, "with none, in another agent folder", folder("--agent-dir", inProject("agent")), inProject("agent/sessions/"+dashed))
}
