package sessionfile

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pivi/test/rapidseed"
)

func TestMain(m *testing.M) { rapidseed.Main(m) }

const fixtures = "../../../fixtures/sessions/"

func prompts(t *testing.T, name string) (texts []string) {
	t.Helper()
	session, err := Read(fixtures + name)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range session.Branch {
		if entry.Message.Role == "user" {
			texts = append(texts, entry.Message.Content.Text(""))
		}
	}
	return texts
}

func TestEachFormOfASessionReadsTheSame(t *testing.T) {
	want := prompts(t, "orchard.jsonl")
	for _, name := range []string{"crlf.jsonl", "blank-lines.jsonl", "format-1.jsonl", "unknown-type.jsonl"} {
		if got := prompts(t, name); len(got) == 0 || !reflect.DeepEqual(got, want) {
			t.Errorf("%s has the prompts %q, want %q", name, got, want)
		}
	}
}

const header = `{"type":"session","version":3,"id":"s","cwd":"/p"}` + "\n"

func said(id, parent, text string) string {
	return `{"type":"message","id":"` + id + `","parentId":` + parent + `,"message":{"role":"user","content":"` + text + `"}}` + "\n"
}

func TestOnlyTheCurrentBranchIsKept(t *testing.T) {
	session, err := parse([]byte(header + said("a", "null", "root") + said("b", `"a"`, "left") + `{"type":"mess` + "\n" + said("c", `"a"`, "right")))
	if err != nil {
		t.Fatal(err)
	}
	if len(session.Branch) != 2 || session.Branch[1].Message.Content.Text("") != "right" || session.OffBranch != 1 || !reflect.DeepEqual(session.Damaged, []int{4}) {
		t.Errorf("got %+v", session)
	}
}

func TestWhatIsNoSessionIsRefused(t *testing.T) {
	for content, want := range map[string]string{
		"":                                   "is empty",
		"hello\n":                            "is no session",
		"[1]\n":                              "is no session",
		said("a", "null", "x"):               "is no session",
		header[:30]:                          "cut off or damaged in its header",
		header + `{"type":"mess`:             "cut off or damaged in line 2",
		header + said("a", `"a"`, "x"):       "its own ancestor",
		strings.Replace(header, "3", "4", 1): "version 4",
		header + `{"type":"message","message":{"content":7}}`: "on line 2 that is not as Pi writes one",
	} {
		if _, err := parse([]byte(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error with %q", content, err, want)
		}
	}
}

func TestACutWithinALineIsAlwaysNoticed(t *testing.T) {
	content, err := os.ReadFile(fixtures + "harbour.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		end := rapid.IntRange(1, len(content)-1).Draw(t, "end")
		_, err := parse(content[:end])
		if whole := content[end] == '\n' || content[end-1] == '\n'; whole != (err == nil) {
			t.Fatalf("cut after %q: got %v", content[max(end-20, 0):end], err)
		}
	})
}

func TestASessionIsFoundByItsID(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("PI_CODING_AGENT_DIR", "")
	t.Setenv("PI_CODING_AGENT_SESSION_DIR", "")
	write := func(name, content string) string {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	find := func(name, want string) {
		t.Helper()
		if got, err := Find(name); got != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %q, %v, want %q", name, got, err, want)
		}
	}
	short := write(".pi/agent/sessions/--a--/2026-01-01T00-00-00-000Z_ab12.jsonl", header)
	long := write(".pi/agent/sessions/--b--/2026-01-02T00-00-00-000Z_ab12cd.jsonl", header)
	find("ab12", short)
	find("ab12c", long)
	find("ab", "the ids of 2 sessions")
	find("2026", "the id of no session")
	find("ab12.jsonl", "no session file")
	write(".pi/agent/settings.json", `{"sessionDir": "~/kept"}`)
	find("ab", write("kept/2026-01-03T00-00-00-000Z_abff.jsonl", header))
	write(".pi/agent/settings.json", "\uFEFF"+`{"sessionDir": "~/marked"}`)
	find("ab", write("marked/2026-01-04T00-00-00-000Z_abee.jsonl", header))
}
