package session

import (
	"context"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/creack/pty"

	"pivi/internal/pi/model"
	"pivi/test/needs"
	"pivi/test/rapidseed"
	"pivi/trial/internal/task"
	"pivi/trial/internal/trialtest"
)

const (
	bug    = "sum += item.price;"
	repair = "sum += item.price * item.quantity;"
	// head is where a test puts code that is to run with the sample's tests.
	head    = "export function"
	endless = "for (;;) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);\n"
)

func TestMain(m *testing.M) { rapidseed.Main(m) }

// rig is a trial with the real Pi. A test changes its Config, and then starts it.
type rig struct {
	Config
	t      *testing.T
	folder trialtest.Folder
	output trialtest.Output
	ended  chan error
	cancel context.CancelFunc

	mu       sync.Mutex
	requests []model.Request
}

func newRig(t *testing.T) *rig {
	t.Helper()
	t.Parallel()
	tools := needs.Pi(t)
	r := &rig{t: t, folder: trialtest.NewFolder(t), ended: make(chan error, 1)}
	r.Config = Config{Tools: tools, Limits: task.DefaultLimits(), Sample: task.Sample(), Out: &r.output, TempDir: r.folder.Path}
	r.Limits.TestRun = trialtest.WaitLimit
	r.answer(func(request model.Request) model.Reply {
		reply, _ := task.Reply(request)
		return reply
	})
	return r
}

// answer makes a model with no pauses, whose requests are kept.
func (r *rig) answer(reply func(model.Request) model.Reply) {
	r.Model = func(request model.Request) (model.Reply, time.Duration) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.requests = append(r.requests, request)
		return reply(request), 0
	}
}

// script gives these replies, and then "Done." to all else.
func (r *rig) script(replies ...model.Reply) {
	r.answer(func(model.Request) model.Reply {
		if len(r.requests) > len(replies) {
			return model.Reply{Text: "Done."}
		}
		return replies[len(r.requests)-1]
	})
}

func (r *rig) lastRequest() model.Request {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.requests[len(r.requests)-1]
}

// results is what the tools have told the model.
func (r *rig) results() (results []model.Message) {
	for _, message := range r.lastRequest().Messages {
		if message.Role == "toolResult" {
			results = append(results, message)
		}
	}
	return results
}

func sampleFile(name string) string {
	content, _ := fs.ReadFile(task.Sample(), name)
	return string(content)
}

// changeSample replaces text in the source before the trial sees it.
func (r *rig) changeSample(from, to string) {
	r.Sample = fstest.MapFS{
		task.Source:      {Data: []byte(strings.Replace(sampleFile(task.Source), from, to, 1))},
		"total.test.mjs": {Data: []byte(sampleFile("total.test.mjs"))},
	}
}

func (r *rig) start() {
	ctx, cancel := context.WithCancel(r.t.Context())
	r.cancel = cancel
	go func() { r.ended <- Run(ctx, r.Config) }()
}

// end waits for Run, which must have cleaned up by the time that it returns.
func (r *rig) end() (err error) {
	r.t.Helper()
	select {
	case err = <-r.ended:
	case <-time.After(trialtest.WaitLimit):
		r.t.Fatalf("the trial goes on:\n%s", &r.output)
	}
	if left := r.folder.Copies(); len(left) > 0 {
		r.t.Errorf("the trial left %q", left)
	}
	r.output.Await(r.t, "The copy is removed.")
	return err
}

// play pipes the prompts in.
func (r *rig) play(prompts ...string) error {
	r.t.Helper()
	r.In = strings.NewReader(strings.Join(prompts, "\n"))
	r.start()
	return r.end()
}

// startInTerminal returns the keyboard once the first prompt is awaited.
func (r *rig) startInTerminal() (press func(keys string)) {
	r.t.Helper()
	keyboard, device, err := pty.Open()
	trialtest.Must(r.t, err)
	r.t.Cleanup(func() {
		_ = keyboard.Close()
		_ = device.Close()
	})
	go func() { _, _ = io.Copy(&r.output, keyboard) }()
	r.In = device
	r.Out = device
	r.start()
	r.output.Await(r.t, "[ready 1/2]", "> "+task.Repair)
	return func(keys string) {
		_, err := keyboard.WriteString(keys)
		trialtest.Must(r.t, err)
	}
}

func (r *rig) source() string {
	r.t.Helper()
	content, err := os.ReadFile(r.folder.Source())
	trialtest.Must(r.t, err)
	return string(content)
}

func (r *rig) shows(wanted ...string) {
	r.t.Helper()
	trialtest.InOrder(r.t, r.output.String(), wanted...)
}

func (r *rig) lacks(unwanted ...string) {
	r.t.Helper()
	for _, text := range unwanted {
		if strings.Contains(r.output.String(), text) {
			r.t.Errorf("%q is in:\n%s", text, &r.output)
		}
	}
}

func fails(t *testing.T, err error, wanted string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), wanted) {
		t.Errorf("the error is %v, and should say %q", err, wanted)
	}
}

func call(tool string, arguments map[string]any) model.Call {
	encoded, _ := json.Marshal(arguments)
	return model.Call{Tool: tool, Arguments: string(encoded)}
}

func read(path string) model.Call { return call(task.Read, map[string]any{"path": path}) }

func replace(oldText, newText string) model.Call {
	return call(task.Replace, map[string]any{"path": task.Source, "oldText": oldText, "newText": newText})
}

var runTests = call(task.Test, map[string]any{})

func calls(all ...model.Call) model.Reply { return model.Reply{Calls: all} }
