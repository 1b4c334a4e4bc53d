package sessions

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"pivi/harness"
	"pivi/internal/pi/pirpc"
	"pivi/test/worldtest"
)

type object = map[string]any

var update = flag.Bool("update", false, "record fixtures/sessions anew")

func fixturePath(name string) string { return filepath.Join("../../fixtures/sessions", name+".jsonl") }

func fixture(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(fixturePath(name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func save(t *testing.T, name, content string) {
	t.Helper()
	if err := os.WriteFile(fixturePath(name), []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

func linesOf(content string) []string { return strings.Split(strings.TrimSuffix(content, "\n"), "\n") }

// recorder is a real Pi with no editor.
type recorder struct {
	*worldtest.World
	t      *testing.T
	client *pirpc.Client
}

func (r recorder) send(command string, fields pirpc.Fields, replies ...harness.Reply) {
	r.t.Helper()
	r.Reply(replies...)
	_, err := r.client.Call(r.t.Context(), command, fields)
	r.Must(err)
	r.Must(r.Idle(r.t.Context()))
}

func call(tool, arguments string) harness.Reply {
	return harness.Reply{Calls: []harness.Call{{Tool: tool, Arguments: arguments}}}
}

func harbour(r recorder) {
	r.Must(r.Sandbox().WriteFile("tides.lua", []byte("local opens = 6\nlocal closes = 18\nreturn { opens = opens, closes = closes }\n")))
	look := call("read", `{"path": "tides.lua"}`)
	look.Thinking = "The hours must be in the tide table."
	r.send("prompt", pirpc.Fields{"message": "When does the harbour open?"},
		look, harness.Reply{Text: "It opens at **six**:\n\n```lua\nlocal opens = 6\n```"})
	r.send("set_session_name", pirpc.Fields{"name": "Harbour hours"})
	check := call("bash", `{"command": "touch checked.txt && seq 701 703"}`)
	check.Calls = append(check.Calls, harness.Call{Tool: "bash", Arguments: `{"command": "printf 'no %s' ferry; exit 3"}`})
	r.send("prompt", pirpc.Fields{"message": "Keep it open until nine."},
		call("edit", `{"path": "tides.lua", "edits": [{"oldText": "closes = 18", "newText": "closes = 21"}]}`),
		check, harness.Reply{Text: "It now closes at nine."})
	r.send("prompt", pirpc.Fields{"message": "Thank you, that is all that the harbour master asked for today."},
		harness.Reply{Text: "Fair winds."})
	r.send("compact", nil, harness.Reply{Text: "The closing hour was moved."})
}

func orchard(r recorder) {
	r.Must(r.Sandbox().WriteFile("apples.txt", []byte("Discovery: August\nWinston: December\n")))
	r.send("prompt", pirpc.Fields{"message": "Which apple ripens first?"},
		call("read", `{"path": "apples.txt"}`), harness.Reply{Text: "Discovery ripens first."})
	r.send("prompt", pirpc.Fields{"message": "And which one last?"}, harness.Reply{Text: "Winston ripens last."})
}

var (
	entryID      = regexp.MustCompile(`(?m)^\{"type":"\w+",.*?"id":"([0-9a-f]{8})"`)
	tokensBefore = regexp.MustCompile(`"tokensBefore":\d+`)
)

// record returns the file that Pi wrote, with the entries' ids counted up and the sandbox's path replaced.
func record(t *testing.T, name string, play func(recorder)) string {
	t.Helper()
	world := worldtest.New(t, harness.Config{})
	world.Must(world.Sandbox().Settings.Set(`{"compaction": {"keepRecentTokens": 12}}`))
	pi := exec.CommandContext(t.Context(), filepath.Join(world.Sandbox().Root(), "bin", "pi"),
		"--mode", "rpc", "--session-id", name+"-session", "--system-prompt", "Answer briefly.")
	pi.Dir = world.Sandbox().Project()
	pi.Env = world.Sandbox().Environ()
	stdout, err := pi.StdoutPipe()
	world.Must(err)
	stdin, err := pi.StdinPipe()
	world.Must(err)
	world.Must(pi.Start())
	client := pirpc.New(stdout, stdin, func(pirpc.Record) {})
	play(recorder{world, t, client})
	world.Must(client.Close())
	<-client.Done()
	world.Must(pi.Wait())
	content, err := os.ReadFile(world.Pis().SessionFiles()[0])
	world.Must(err)
	pairs := []string{world.Sandbox().Project(), "/projects/" + name}
	for index, found := range entryID.FindAllStringSubmatch(string(content), -1) {
		pairs = append(pairs, `"`+found[1]+`"`, fmt.Sprintf(`"e%07d"`, index+1))
	}
	// The estimate depends on the length of Pi's tool descriptions and of the sandbox's path.
	steady := tokensBefore.ReplaceAllString(string(content), `"tokensBefore":975`)
	return withoutSystemPrompt(t, strings.NewReplacer(pairs...).Replace(steady))
}

// withoutSystemPrompt empties the stored system prompt and tool descriptions, which are Pi's own text.
func withoutSystemPrompt(t *testing.T, content string) string {
	t.Helper()
	lines := linesOf(content)
	for index, line := range lines {
		if !strings.Contains(line, `"role":"system"`) {
			continue
		}
		lines[index] = edited(t, line, func(entry object) {
			for _, member := range []string{"message", "systemMessage"} {
				if message, ok := entry[member].(object); ok {
					entry[member] = object{"role": "system", "content": "", "timestamp": message["timestamp"]}
				}
			}
		})
	}
	return joined(lines)
}

func edited(t *testing.T, line string, change func(object)) string {
	t.Helper()
	var entry object
	if err := json.Unmarshal([]byte(line), &entry); err != nil {
		t.Fatal(err)
	}
	change(entry)
	encoded, err := json.Marshal(entry)
	if err != nil {
		t.Fatal(err)
	}
	return string(encoded)
}

func joined(lines []string) string { return strings.Join(lines, "\n") + "\n" }

var kinds = regexp.MustCompile(`"(?:type|role|text|diff|name|version)":(?:"(?:[^"\\]|\\.)*"|\d+)`)

// The fixtures are made by: go test ./test/sessions -run Fixtures -update
func TestFixturesAreWhatPiWrites(t *testing.T) {
	for name, play := range map[string]func(recorder){"harbour": harbour, "orchard": orchard} {
		recorded := record(t, name, play)
		if *update {
			save(t, name, recorded)
		}
		if diff := cmp.Diff(kinds.FindAllString(fixture(t, name), -1), kinds.FindAllString(recorded, -1)); diff != "" {
			t.Errorf("Pi now records %s in another way; run this test with -update:\n%s", name, diff)
		}
	}
	for name, content := range copies(t) {
		if *update {
			save(t, name, content)
		}
		if fixture(t, name) != content {
			t.Errorf("%s is not derived from the recordings; run this test with -update", name)
		}
	}
}
