package contract

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"pivi/harness"
	"pivi/internal/pi/pirpc"
	"pivi/test/needs"
)

const deadline = 3 * harness.DefaultTimeout

type fields = pirpc.Fields

// pi is a sandbox and the Pi that was last started in it.
type pi struct {
	*harness.World
	t       *testing.T
	client  *pirpc.Client
	reaping sync.WaitGroup
	exit    error

	mu     sync.Mutex
	events []value
}

var common *pi

func TestMain(m *testing.M) {
	m.Run()
	if common != nil {
		common.close()
	}
}

func newPi(t *testing.T) *pi {
	t.Helper()
	probe, _ := filepath.Abs("testdata/probe.ts")
	world, err := harness.New(harness.Config{Tools: needs.Pi(t), Timeout: deadline, Extensions: []string{probe}})
	p := &pi{World: world, t: t}
	p.must(err)
	settings := `{"compaction": {"keepRecentTokens": 1}, "retry": {"baseDelayMs": 1}}`
	p.must(os.WriteFile(p.settingsFile(), []byte(settings), 0o600))
	return p
}

// own gives a test a sandbox of its own, with no Pi started.
func own(t *testing.T) *pi {
	t.Helper()
	t.Parallel()
	p := newPi(t)
	t.Cleanup(p.close)
	return p
}

// shared gives a test a new session of the Pi that tests take turns with. A failed test's Pi is not used again.
func shared(t *testing.T) *pi {
	t.Helper()
	t.Cleanup(func() {
		if t.Failed() && common != nil {
			common.close()
			common = nil
		}
	})
	if common == nil {
		common = newPi(t)
		common.start()
	}
	common.t = t
	common.call("new_session", nil)
	common.forget()
	return common
}

func (p *pi) close() {
	p.Close(context.Background(), harness.Ending{Failed: true})
	p.reaping.Wait()
}

func (p *pi) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *pi) settingsFile() string { return filepath.Join(p.Sandbox().AgentDir(), "settings.json") }

func (p *pi) read(path string) string {
	p.t.Helper()
	content, err := os.ReadFile(path)
	p.must(err)
	return string(content)
}

func (p *pi) start(args ...string) *pi {
	p.t.Helper()
	// A Pi that runs out of memory must leave no core file.
	shell := []string{"-c", `ulimit -c 0; exec pi --mode rpc "$@"`, "sh"}
	command := exec.CommandContext(context.Background(), "/bin/sh", append(shell, args...)...)
	command.Dir = p.Sandbox().Project()
	command.Env = p.Sandbox().Environ()
	stdin, err := command.StdinPipe()
	p.must(err)
	stdout, err := command.StdoutPipe()
	p.must(err)
	p.must(command.Start())
	p.client = pirpc.New(stdout, stdin, func(record pirpc.Record) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.events = append(p.events, decode(record.Raw))
	})
	done := p.client.Done()
	p.reaping.Go(func() {
		<-done
		p.exit = command.Wait()
	})
	return p
}

func (p *pi) wait(what string, done func() bool) {
	p.t.Helper()
	p.must(p.Wait(p.t.Context(), func(context.Context) error {
		if !done() {
			return fmt.Errorf("expected %s; the events are: %s", what, column(p.seen(""), "type"))
		}
		return nil
	}))
}

// stop closes Pi's input, and waits for its end.
func (p *pi) stop() {
	p.t.Helper()
	p.must(p.client.Close())
	select {
	case <-p.client.Done():
		p.reaping.Wait()
	case <-p.bounded().Done():
		p.t.Fatal("Pi goes on after the end of its input")
	}
}

func (p *pi) bounded() context.Context {
	ctx, cancel := context.WithTimeout(p.t.Context(), deadline)
	p.t.Cleanup(cancel)
	return ctx
}

func (p *pi) try(command string, with fields) (value, error) {
	data, err := p.client.Call(p.bounded(), command, with)
	return decode(data), err
}

func (p *pi) call(command string, with fields) value {
	p.t.Helper()
	data, err := p.try(command, with)
	p.must(err)
	return data
}

// send does not wait for the response, which becomes an event.
func (p *pi) send(command string, with fields) {
	p.t.Helper()
	p.must(p.client.Send(command, nil, with))
}

func (p *pi) forget() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.events = nil
}

// seen returns the events of one type so far, or with "" all.
func (p *pi) seen(kind string) []value {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(p.events), func(event value) bool {
		return kind != "" && event.at("type").String() != kind
	})
}

// nth waits for the nth event of a type, counting from 1.
func (p *pi) nth(n int, kind string) value {
	p.t.Helper()
	p.wait(fmt.Sprintf("%d of %s", n, kind), func() bool { return len(p.seen(kind)) >= n })
	return p.seen(kind)[n-1]
}

func (p *pi) script(replies ...harness.Reply) {
	p.t.Helper()
	for _, reply := range replies {
		p.must(p.Model().Add(reply))
	}
}

// prompt sends text as the plugin does, and returns its disposition.
func (p *pi) prompt(text, behavior string) string {
	p.t.Helper()
	return p.call("prompt", fields{"message": text, "streamingBehavior": behavior}).at("disposition").String()
}

// run plays a whole run, whose events are then the only ones seen.
func (p *pi) run(text string, replies ...harness.Reply) {
	p.t.Helper()
	p.forget()
	p.script(replies...)
	p.prompt(text, "steer")
	p.nth(1, "agent_settled")
}

// hold starts a run, and leaves its first reply held after some text.
func (p *pi) hold(after string, replies ...harness.Reply) {
	p.t.Helper()
	p.Model().Hold(after)
	p.script(replies...)
	equal(p.t, "the disposition", p.prompt("Begin", "steer"), "started")
	p.must(p.Model().WaitHeld(p.t.Context()))
}

func (p *pi) entries() []value { return p.call("get_entries", nil).at("entries").list() }

// said lists what the user's stored messages say.
func (p *pi) said() string {
	return column(slices.DeleteFunc(p.call("get_messages", nil).at("messages").list(), func(message value) bool {
		return message.at("role").String() != "user"
	}), "content.0.text")
}

func (p *pi) sessionFile() string { return p.call("get_state", nil).at("sessionFile").String() }

func (p *pi) lastRequest() harness.Request {
	requests := p.Model().Requests()
	return requests[len(requests)-1]
}

func (p *pi) stderr() string {
	pis := p.Pis().All()
	return pis[len(pis)-1].Stderr()
}

func says(text string) harness.Reply { return harness.Reply{Text: text} }

func calls(tool, arguments string) harness.Reply {
	return harness.Reply{Calls: []harness.Call{{Tool: tool, Arguments: arguments}}}
}
