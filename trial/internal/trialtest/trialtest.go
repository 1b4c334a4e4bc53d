// Package trialtest has what the trial's tests share: a temporary folder that must end empty, and waiting.
package trialtest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v3/process"
)

// WaitLimit is long, because other packages' tests share the cores.
const WaitLimit = 2 * time.Minute

// Must fails the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Eventually reports whether done came true in time.
func Eventually(done func() bool) bool {
	tick := time.Tick(25 * time.Millisecond)
	deadline := time.After(WaitLimit)
	for !done() {
		select {
		case <-tick:
		case <-deadline:
			return false
		}
	}
	return true
}

// InOrder fails the test unless text holds each of wanted, one after another.
func InOrder(t testing.TB, text string, wanted ...string) {
	t.Helper()
	if missing := firstMissing(text, wanted); missing != "" {
		t.Fatalf("no %q in its place in:\n%.6000s", missing, text)
	}
}

func firstMissing(text string, wanted []string) string {
	for _, piece := range wanted {
		var found bool
		if _, text, found = strings.Cut(text, piece); !found {
			return piece
		}
	}
	return ""
}

// Output is a writer that a test may read meanwhile.
type Output struct {
	mu   sync.Mutex
	text strings.Builder
}

func (o *Output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(data)
}

func (o *Output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

// Await waits for InOrder to hold.
func (o *Output) Await(t testing.TB, wanted ...string) {
	t.Helper()
	Eventually(func() bool { return firstMissing(o.String(), wanted) == "" })
	InOrder(t, o.String(), wanted...)
}

// Folder is where trials make their copies.
type Folder struct {
	t    testing.TB
	Path string
}

// NewFolder returns an empty folder. The test fails if a file or a process is left there at its end.
func NewFolder(t testing.TB) Folder {
	t.Helper()
	path, err := os.MkdirTemp("/tmp", "trials") // t.TempDir is too long to hold a socket.
	Must(t, err)
	path, err = filepath.EvalSymlinks(path)
	Must(t, err)
	f := Folder{t, path}
	t.Cleanup(func() {
		f.AwaitEmpty()
		Must(t, os.Remove(path))
	})
	return f
}

// Copies lists the trials' folders.
func (f Folder) Copies() []string {
	paths, _ := filepath.Glob(f.Path + "/*") // The pattern is well formed.
	return paths
}

// Source is the file under repair in the only copy.
func (f Folder) Source() string {
	f.t.Helper()
	copies := f.Copies()
	if len(copies) != 1 {
		f.t.Fatalf("expected one copy, and there are %q", copies)
	}
	return filepath.Join(copies[0], "project", "total.mjs")
}

// Processes finds those that work in a copy, even a removed one, and have the text in their command line.
func (f Folder) Processes(text string) (pids []int32) {
	f.t.Helper()
	pids, err := process.Pids()
	Must(f.t, err)
	return slices.DeleteFunc(pids, func(pid int32) bool {
		p := process.Process{Pid: pid}
		if cwd, _ := p.Cwd(); !strings.HasPrefix(cwd, f.Path+"/") {
			return true
		}
		command, _ := p.Cmdline()
		return !strings.Contains(command, text)
	})
}

// TestRuns finds the processes that run the sample's tests.
func (f Folder) TestRuns() []int32 { return f.Processes("--allow-fs-read") }

// AwaitTestRun waits for such a process.
func (f Folder) AwaitTestRun() {
	f.t.Helper()
	if !Eventually(func() bool { return len(f.TestRuns()) > 0 }) {
		f.t.Fatal("no test run has started")
	}
}

// AwaitEmpty waits until no copy and no process is left.
func (f Folder) AwaitEmpty() {
	f.t.Helper()
	if !Eventually(func() bool { return len(f.Copies()) == 0 && len(f.Processes("")) == 0 }) {
		f.t.Fatalf("left behind: the folders %q and the processes %v", f.Copies(), f.Processes(""))
	}
}
