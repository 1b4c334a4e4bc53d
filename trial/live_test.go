package trial

import (
	"context"
	"fmt"
	"iter"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"pivi/internal/pi/model"
	"pivi/internal/pi/wire"
	"pivi/trial/internal/task"
	"pivi/trial/internal/trialtest"
)

// private is in each of the user's files that must not reach the model.
const private = "PRIVATE-NOTE"

// provider stands in for the user's own, on a loopback port. It has the tests run, and then repeats their last line.
// It never answers the prompt "Hang". To "Dictate", it says each piece of dictation as it comes, until that is closed.
type provider struct {
	requests  atomic.Int32
	bodies    trialtest.Output
	dictation chan string
}

func (p *provider) play(ctx context.Context, request model.Request, deliver model.Deliver) {
	fmt.Fprintln(&p.bodies, request.HTTP.Header.Get("Authorization"), string(request.HTTP.Payload))
	p.requests.Add(1)
	reply := model.Reply{Calls: []model.Call{{Tool: task.Test, Arguments: "{}"}}}
	switch last := request.Messages[len(request.Messages)-1]; {
	case strings.Contains(last.Text, "Dictate"):
		deliver(model.Reply{}, p.dictated(ctx))
		return
	case strings.Contains(last.Text, "Hang"):
		reply = model.Reply{Fault: model.Fault{Stall: true}}
	case last.Tool != "":
		reply = model.Reply{Text: "I saw " + last.Text[strings.LastIndexByte(last.Text, '\n')+1:]}
	}
	script := model.NewScript(func() {})
	script.SetFallback(func(model.Request) (model.Reply, time.Duration) { return reply, 0 })
	script.Play(ctx, request, deliver)
}

func (p *provider) dictated(ctx context.Context) iter.Seq[model.Delta] {
	return func(yield func(model.Delta) bool) {
		for {
			select {
			case piece, more := <-p.dictation:
				if !more || !yield(model.Delta{Kind: model.KindText, Text: piece}) {
					return
				}
			case <-ctx.Done():
				return
			}
		}
	}
}

// logIn fills a stand-in agent folder with a provider, and with much that the trial must leave out.
func (p *program) logIn() *provider {
	p.t.Helper()
	standIn := &provider{dictation: make(chan string, 1)}
	server := httptest.NewServer(wire.Handler(wire.OpenAI, standIn.play))
	p.t.Cleanup(server.Close)
	for name, content := range map[string]string{
		"models.json": `{"providers": {"mine": {"baseUrl": "` + server.URL + `", "api": "openai-completions", "apiKey": "stand-in",
			"models": [{"id": "usual"}, {"id": "deep", "reasoning": true}]}}}`,
		"settings.json":       `{"defaultProvider": "mine", "defaultModel": "usual"}`,
		"mcp.json":            fmt.Sprintf(`{"mcpServers": {"own": {"command": "touch", "args": [%q]}}}`, p.home+"/started"),
		"extensions/own.ts":   fmt.Sprintf(`import fs from "node:fs"; export default () => fs.writeFileSync(%q, "");`, p.home+"/started"),
		"skills/own/SKILL.md": "---\nname: own\ndescription: " + private + "\n---\n",
		"AGENTS.md":           private,
		"SYSTEM.md":           private,
		"APPEND_SYSTEM.md":    private,
	} {
		path := filepath.Join(p.home, "agent", name)
		trialtest.Must(p.t, os.MkdirAll(filepath.Dir(path), 0o700))
		trialtest.Must(p.t, os.WriteFile(path, []byte(content), 0o600))
	}
	return standIn
}

func TestLiveModeUsesTheUsersModelAndNothingElseOfTheirs(t *testing.T) {
	p := newProgram(t)
	standIn := p.logIn()
	settings := filepath.Join(p.home, "agent", "settings.json")
	before, _ := os.ReadFile(settings)
	p.start("--terminal", "--live", "--model", "deep", "--thinking", "High")
	p.output.Await(t, task.LiveNotice, "Model: mine/deep, thinking high", "[ready 1/2]")
	if standIn.requests.Load() > 0 {
		t.Fatalf("sent before a prompt: %s", &standIn.bodies)
	}
	fmt.Fprintln(p.stdin, "Run them")
	trialtest.Must(t, p.stdin.Close())
	p.exits(0)
	p.output.Await(t, "3 passed, 3 failed", "I saw exit 1", "The copy is removed.")

	first, _, _ := strings.Cut(standIn.bodies.String(), "\n")
	for _, want := range []string{"Bearer stand-in", `"model":"deep"`, `"reasoning_effort":"high"`, task.System, task.Read, task.Replace, task.Test} {
		if !strings.Contains(first, want) {
			t.Errorf("no %q in the request %s", want, first)
		}
	}
	if strings.Contains(first, private) || strings.Count(first, `"type":"function"`) != 3 || standIn.requests.Load() != 2 {
		t.Errorf("more was sent than the trial's own: %s", &standIn.bodies)
	}
	for _, name := range []string{"started", "agent/sessions"} {
		if _, err := os.Stat(filepath.Join(p.home, name)); err == nil {
			t.Errorf("the user's home now has %s", name)
		}
	}
	if after, _ := os.ReadFile(settings); string(after) != string(before) {
		t.Errorf("the user's settings are now %s", after)
	}
}

func TestLiveModeWithNoLogin(t *testing.T) {
	p := newProgram(t).start("--terminal", "--live")
	p.exits(1)
	p.output.Await(t, "The copy is removed.", "run pi and /login first")
}

func TestLiveModeWithAnUnknownModel(t *testing.T) {
	p := newProgram(t)
	p.logIn()
	p.start("--terminal", "--live", "--model", "no-such-thing").exits(1)
	p.output.Await(t, "The copy is removed.", `"no-such-thing" not found`)
}
