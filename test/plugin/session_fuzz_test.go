package plugin

import (
	_ "embed"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pivi/test/luatest"
)

//go:embed testdata/show_session.lua
var showSessionLua string

// soundMessages has each kind of message and each tool that has a look of its own.
var soundMessages = []string{
	`{"role":"user","content":[{"type":"text","text":"Hi"},{"type":"image","mimeType":"image/png"}]}`,
	`{"role":"assistant","content":[{"type":"thinking","thinking":"Hm"},{"type":"text","text":"| a |\n|-|\n**b**"}],"stopReason":"error","errorMessage":"e"}`,
	`{"role":"bashExecution","command":"ls","output":"a","exitCode":1,"cancelled":false,"truncated":true}`,
	`{"role":"custom","customType":"note","display":true,"content":"a"}`,
	`{"role":"compactionSummary","summary":"a","tokensBefore":5}`,
	toolMessages("read", `{"path":"a.lua","offset":2}`, `{}`),
	toolMessages("write", `{"path":"a.lua","content":"a\nb"}`, `{"savedWithUnsaved":true}`),
	toolMessages("edit", `{"path":"a.lua","edits":[{"oldText":"a"}]}`, `{"diff":"-1 a\n+1 b","firstChangedLine":1}`),
	toolMessages("bash", `{"command":"ls"}`, `{"truncation":{}}`),
	toolMessages("grep", `{"pattern":"b","path":".","glob":"*","literal":false}`, `{}`),
	toolMessages("nvim_findings", `{"title":"t","findings":[{"path":"a","line":1,"column":2,"message":"m"}]}`, `{}`),
	toolMessages("nvim_open", `{"path":"a","line":3}`, `{}`),
	toolMessages("other", `{"a":1}`, `{}`),
}

func toolMessages(name, arguments, details string) string {
	return `{"role":"assistant","content":[{"type":"toolCall","id":"c","name":"` + name + `","arguments":` + arguments + `}]},` +
		`{"role":"toolResult","toolCallId":"c","isError":false,"content":[{"type":"text","text":"a:1: b\na-2- c"}],"details":` + details + `}`
}

var oddValues = []string{
	`null`, `true`, `false`, `0`, `-1`, `1.5`, `1e300`, `1e999`, `-1e999`, `""`, `"nan"`, `"a\nb\u0000%s\ud83d"`, `"file://\u0000"`,
	`"a:99999999999999999999999: b\n+99999999999999999999999 b"`, `[]`, `{}`, `[null,1e999]`, `{"":{"a\n":[[]]}}`, `"a"`,
}

// slots lists a way to replace each value inside value.
func slots(value any) (setters []func(any)) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			setters = append(append(setters, func(odd any) { value[key] = odd }), slots(value[key])...)
		}
	case []any:
		for i := range value {
			setters = append(append(setters, func(odd any) { value[i] = odd }), slots(value[i])...)
		}
	}
	return setters
}

// misshapenSession replaces values in a sound session: each pair of bytes in changes says which, and with what.
func misshapenSession(t *testing.T, kind uint8, changes []byte, text string) string {
	var messages, entries []any
	if err := json.Unmarshal([]byte("["+soundMessages[int(kind)%len(soundMessages)]+"]"), &messages); err != nil {
		t.Fatal(err)
	}
	var parent any
	for i, message := range messages {
		id := string(rune('a' + i))
		entries = append(entries, map[string]any{"type": "message", "id": id, "parentId": parent, "message": message})
		parent = id
	}
	entries = append(entries, map[string]any{"type": "session_info", "id": "z", "parentId": parent, "name": "A name"})
	setters := slots(entries)
	for ; len(changes) >= 2; changes = changes[2:] {
		var odd any = text
		if choice := int(changes[1]) % (len(oddValues) + 4); choice < len(oddValues) {
			odd = json.RawMessage(oddValues[choice])
		}
		setters[int(changes[0])%len(setters)](odd)
	}
	var file strings.Builder
	for _, entry := range entries {
		if err := json.NewEncoder(&file).Encode(entry); err != nil {
			t.Fatal(err)
		}
	}
	return file.String()
}

// showSession fails unless the file is listed, and is either refused with a reason or drawn with no error.
func showSession(t *testing.T, nvim *luatest.Nvim, body string) (problem string) {
	t.Helper()
	path := filepath.Join(nvim.Home, "session.jsonl")
	if err := os.WriteFile(path, []byte(storedHeader+"\n"+body), 0o600); err != nil {
		t.Fatal(err)
	}
	var shown struct{ Problem, Fault string }
	if nvim.Exec(t, &shown, showSessionLua, path); shown.Fault != "" {
		t.Fatalf("%s\nin this session:\n%s", shown.Fault, body)
	}
	return shown.Problem
}

func FuzzSessionShapes(f *testing.F) {
	for kind := range soundMessages {
		f.Add(uint8(kind), []byte{}, "")
	}
	for _, found := range [][]byte{
		{0, 1, 16}, {2, 4, 7}, {5, 5, 16}, // a number that cannot be encoded again
		{5, 6, 6}, {7, 24, 13}, {9, 19, 13}, {10, 8, 3}, {11, 6, 6}, // a line or a column that no buffer has
		{9, 8, 11}, {9, 9, 11}, {10, 11, 11}, // a NUL in a path or a pattern
	} {
		f.Add(found[0], found[1:], "")
	}
	nvim := luatest.Start(f)
	f.Fuzz(func(t *testing.T, kind uint8, changes []byte, text string) {
		changes = changes[:min(len(changes), 6)] // More would seldom leave a branch to draw.
		if problem := showSession(t, nvim, misshapenSession(t, kind, changes, text)); problem != "" && len(changes) < 2 {
			t.Fatalf("a sound session was refused: %s", problem)
		}
	})
}

func FuzzSessionBytes(f *testing.F) {
	for _, name := range []string{"branched", "crlf", "cut-off", "cycle", "invalid-id"} {
		content, err := os.ReadFile(filepath.Join(repositoryFolder, "fixtures/sessions", name+".jsonl"))
		if err != nil {
			f.Fatal(err)
		}
		_, body, _ := strings.Cut(string(content), "\n")
		f.Add(body)
	}
	nvim := luatest.Start(f)
	f.Fuzz(func(t *testing.T, body string) { showSession(t, nvim, body) })
}
