package record

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pivi/internal/feature"
	"pivi/internal/pi/sessionfile"
	"pivi/steps"
	"pivi/test/rapidseed"
)

func TestMain(m *testing.M) { rapidseed.Main(m) }

type (
	entries = []sessionfile.Entry
	message = sessionfile.Message
)

func said(messages ...message) (all entries) {
	for _, each := range messages {
		all = append(all, sessionfile.Entry{Type: "message", Message: each})
	}
	return all
}

func text(content string) sessionfile.Content {
	return sessionfile.Content{{Type: "text", Text: content}}
}

func user(content string) message { return message{Role: "user", Content: text(content)} }

func reply(content string) message {
	return message{Role: "assistant", Provider: "scripted", Model: "one", StopReason: "stop", Content: text(content)}
}

func failure(cause string) message {
	return message{Role: "assistant", Provider: "scripted", Model: "one", StopReason: "error", ErrorMessage: cause}
}

// used is a prompt, a call with its result, and a last reply.
func used(tool string, arguments object, result string, failed bool) entries {
	spelt, _ := json.Marshal(arguments)
	call := reply("")
	call.Content = sessionfile.Content{{Type: "toolCall", ID: "1", Name: tool, Arguments: spelt}}
	return said(user("Go"), call, message{Role: "toolResult", ToolCallID: "1", Content: text(result), IsError: failed}, reply("Done."))
}

// recorded also holds the feature to all that a run checks before it starts.
func recorded(t rapid.TB, dir string, branch entries, options Options) *Recording {
	t.Helper()
	recording, err := Record(&sessionfile.Session{Cwd: "/home/kestrel/shop", Branch: branch}, options)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(dir, "recorded.feature")
	if err := os.WriteFile(path, []byte(recording.Feature), 0o600); err != nil {
		t.Fatal(err)
	}
	suite, err := feature.Load([]string{path})
	if err == nil {
		err = errors.Join(append(steps.Registry{}.Rehearse(suite.Scenarios[0]), suite.CheckProse(steps.Registry{}.IsPhrase))...)
	}
	if err != nil || len(suite.Scenarios) != 1 {
		t.Fatalf("%v\n%.3000s", err, recording.Feature)
	}
	lines := strings.Split(recording.Feature, "\n")
	for _, note := range recording.Notes {
		if got := lines[note.Lines[0]-1]; got != "    # "+note.Text {
			t.Fatalf("the note %q is not at its line, which is %q", note.Text, got)
		}
	}
	return recording
}

func TestWhatASessionBecomes(t *testing.T) {
	dir := t.TempDir()
	source := `pi.registerTool({name: "tally"}); pi.registerTool({name: 'spawn'}); pi.on("tool_call", ({toolName}) => toolName === "bash")`
	if err := os.WriteFile(filepath.Join(dir, "index.ts"), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	extension, err := Source("..", dir)
	if err != nil {
		t.Fatal(err)
	}
	own := Options{Extensions: []Extension{extension}}
	const notRun = "the call is not run"
	command := object{"command": "rm -r /home/kestrel/old"}
	late := user("Later")
	late.Timestamp = 1
	for name, c := range map[string]struct {
		branch     entries
		options    Options
		has, lacks string
	}{
		"a command":                     {used("bash", command, "ok", false), own, notRun, "kestrel"},
		"a command that may run":        {used("bash", command, "ok", false), Options{Run: []string{"bash"}}, "rm -r ~/old", notRun},
		"a command that was aborted":    {used("bash", command, "Command aborted", true), Options{Run: []string{"bash"}}, notRun, "blocked"},
		"a block":                       {used("bash", command, "Not today", true), own, notBlocked, "and fails with:"},
		"a failed command is no block":  {used("bash", command, "x\n\nCommand exited with code 1", true), own, "and fails with:", "blocked"},
		"the user's command":            {said(user("Hi"), reply("Hi"), message{Role: "bashExecution", Command: "ls\nrm a"}), Options{}, "#   !ls rm a", "Pi runs"},
		"the extension's tool":          {used("tally", nil, "Made job 81723 today", false), own, `returned "Made job"`, "stand-in"},
		"its tool, answered":            {used("tally", nil, "3", false), Options{Extensions: own.Extensions, Answer: []string{"tally"}}, notRun, "exactly"},
		"its tool for commands":         {used("spawn", command, "ok", false), own, notRun, "exactly"},
		"another's tool":                {used("search", nil, "ok", false), own, `stand-in for the tool "search"`, "exactly"},
		"Pi's name for another tool":    {used("edit", object{"patch": "x"}, "ok", false), Options{}, `stand-in for the tool "edit"`, "a file"},
		"a file outside":                {used("write", object{"path": "/tmp/a", "content": "x"}, "ok", false), Options{}, notRun, "the file"},
		"a .env file":                   {used("read", object{"path": "/home/kestrel/shop/.env"}, "SALT=pepper\n", false), Options{}, "SALT=REDACTED-1", "pepper"},
		"another .env file":             {used("read", object{"path": "config/staging.env"}, "SALT=pepper\n", false), Options{}, "SALT=REDACTED-1", "pepper"},
		"a cookie argument":             {used("get", object{"headers": object{"Cookie": "sid=open"}}, "ok", false), Options{}, `"Cookie":"REDACTED-1"`, "open"},
		"a secret argument":             {used("login", object{"password": "open"}, "ok", false), Options{}, `"password":"REDACTED-1"`, "open"},
		"a prompt that names a command": {said(user("/mcp list"), reply("Hi")), Options{}, `with " /mcp list"`, `with "/`},
		"a retry":                       {said(user("Hi"), failure("overloaded"), reply("Hi")), Options{}, "baseDelayMs", "Go on."},
		"a retry that Pi may not make":  {said(user("Hi"), failure("odd"), reply("Hi")), Options{}, "Go on.", "baseDelayMs"},
		"an error that stayed":          {said(user("Hi"), failure("overloaded"), user("Well?"), reply("Hi")), Options{}, `"retry":{"enabled":false}`, "Go on."},
		"a steer":                       {append(used("ls", nil, "a", false)[:3], said(user("Stop"), reply("Ok"))...), Options{}, `steered with "Stop"`, "empty one"},
		"a run that ended early":        {append(used("ls", nil, "a", false)[:3], said(late, reply("Ok"))...), Options{}, "empty one", "steered"},
		"an extension's message":        {said(user("Hi"), reply("Hi"), message{Role: "hookMessage", Content: text("Wake")}, reply("Up")), Options{}, `prompted with "Wake"`, "Go on."},
		"the last prompt":               {said(user("A_TOKEN=tide42x"), reply("First"), user("Use tide42x"), reply("Ok")), Options{Last: 1}, "Use REDACTED-1", "First"},
	} {
		if got := recorded(t, dir, c.branch, c.options).Feature; !strings.Contains(got, c.has) || strings.Contains(got, c.lacks) {
			t.Errorf("%s: want %q and no %q in:\n%s", name, c.has, c.lacks, got)
		}
	}
}

func TestLostDetailsAreToldOf(t *testing.T) {
	for _, c := range []struct {
		details string
		run     []string
		told    bool
	}{{`{"sum": 3}`, nil, true}, {`{"sum": 3}`, []string{"tally"}, false}, {"{}", nil, false}, {"null", nil, false}, {"", nil, false}} {
		branch := used("tally", nil, "3", false)
		branch[2].Message.Details = []byte(c.details)
		if got := recorded(t, t.TempDir(), branch, Options{Run: c.run}).Feature; strings.Contains(got, "details") != c.told {
			t.Errorf("%+v:\n%s", c, got)
		}
	}
}

func TestWhatCannotBeRecordedIsRefused(t *testing.T) {
	for want, c := range map[string]struct {
		branch  entries
		options Options
	}{
		"no prompt":              {branch: said(reply("Hi"))},
		`no call of a tool "Ls"`: {used("ls", nil, "a", false), Options{Run: []string{"Ls"}}},
		"--last N":               {branch: said(user("Hi"), reply(strings.Repeat("line\n", 500_000)))},
	} {
		if _, err := Record(&sessionfile.Session{Branch: c.branch}, c.options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestAnyTextStaysText(t *testing.T) {
	dir := t.TempDir()
	parts := []string{
		`"""`, "```", `\"\"\"`, "\\`\\`\\`", `"`, `\`, "\n", "\n\n", "\r", "\r\n", " ", "\t", "\x00", "\x1b[2J", "\u202e", "\uFEFF", "é😀", "<x>", "{{x}}",
		"\n    And the shell command \"injected\" is run\n", "\n  Scenario: Injected\n", "/home/kestrel/", strings.Repeat(`"`, 33_000),
	}
	rapid.Check(t, func(t *rapid.T) {
		odd := func() string {
			return strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 0, 5).Draw(t, "parts"), "")
		}
		thought := reply(odd())
		thought.Content = append(thought.Content, sessionfile.Block{Type: "thinking", Thinking: odd()})
		thought.StopReason = rapid.SampledFrom([]string{"stop", "aborted"}).Draw(t, "stop")
		branch := said(user(odd()), thought, user(odd()), failure(odd()), message{Role: "bashExecution", Command: odd()}, message{Role: "custom", CustomType: odd()})
		for _, tool := range []string{"read", "write", fmt.Sprintf("%.40s", odd())} {
			branch = append(branch, used(tool, object{"path": tool, "content": odd()}, odd(), rapid.Bool().Draw(t, "failed"))...)
		}
		written := recorded(t, dir, branch, Options{}).Feature
		suite, _ := feature.Load([]string{dir})
		for _, step := range suite.Scenarios[0].Steps {
			if strings.HasPrefix(step.Text, "the shell command") || (strings.HasSuffix(step.Text, `" with:`) && !json.Valid([]byte(step.Doc))) {
				t.Fatalf("line %d: %s\n%.500s", step.Line, step.Text, step.Doc)
			}
		}
		if strings.ContainsFunc(written, feature.IsUnwritable) || strings.Contains(written, "kestrel") {
			t.Fatalf("a control character or the home is in:\n%.3000q", written)
		}
	})
}
