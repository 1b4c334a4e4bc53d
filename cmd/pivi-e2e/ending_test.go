package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v3/process"

	"pivi/guards"
	"pivi/report"
)

const waitLimit = time.Minute

// trial is a run of the real binary, with a stand-in home and a temporary folder of its own.
type trial struct {
	*testing.T
	dir, tmp string
	env      []string
	output   strings.Builder
}

func newTrial(t *testing.T, scenarios string) *trial {
	t.Helper()
	// t.TempDir is too long to hold sandboxes.
	tmp, err := os.MkdirTemp("/tmp", "trial")
	if err == nil {
		tmp, err = filepath.EvalSymlinks(tmp)
	}
	r := &trial{T: t, dir: t.TempDir(), tmp: tmp}
	r.must(err)
	t.Cleanup(func() { r.must(os.RemoveAll(tmp)) })
	r.must(os.MkdirAll(filepath.Join(r.dir, "home/.pi/agent"), 0o700))
	r.must(os.WriteFile(filepath.Join(r.dir, "home/.pi/agent/settings.json"), []byte("{}"), 0o600))
	r.must(os.WriteFile(filepath.Join(r.dir, "a.feature"), []byte("Feature: Trial\n"+strings.ReplaceAll(scenarios, "$TMP", tmp)), 0o600))
	r.env = append(toolEnvironment(t), "PATH="+os.Getenv("PATH"), "TMPDIR="+tmp, "HOME="+filepath.Join(r.dir, "home"))
	return r
}

func (r *trial) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *trial) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(r.Context(), "pivi-e2e", args...)
	command.Dir = r.dir
	command.Env = r.env
	command.Stdout = &r.output
	command.Stderr = &r.output
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return command
}

func (r *trial) result(ended error, wantCode int) (result report.Result) {
	r.Helper()
	if code := exitCode(ended); code != wantCode {
		r.Fatalf("exit code %d, want %d:\n%s", code, wantCode, &r.output)
	}
	data, err := os.ReadFile(filepath.Join(r.dir, ".pivi-e2e/report.json"))
	r.must(err)
	r.must(json.Unmarshal(data, &result))
	return result
}

// alive names the processes whose environment points into this trial's sandboxes.
func (r *trial) alive() (names []string) {
	all, err := process.Processes()
	r.must(err)
	for _, p := range all {
		env, _ := p.Environ()
		if strings.Contains(strings.Join(env, "\n"), "="+r.tmp+"/") {
			name, _ := p.Name()
			names = append(names, name)
		}
	}
	return names
}

func (r *trial) roots() []string {
	roots, err := filepath.Glob(r.tmp + "/pivi-e2e-*")
	r.must(err)
	return roots
}

func (r *trial) expectNothingLeft() {
	r.Helper()
	if left := append(r.alive(), r.roots()...); len(left) > 0 {
		r.Errorf("left behind: %v", left)
	}
	home := os.DirFS(filepath.Join(r.dir, "home"))
	var files []string
	r.must(fs.WalkDir(home, ".", func(path string, _ fs.DirEntry, err error) error {
		files = append(files, path)
		return err
	}))
	settings, _ := fs.ReadFile(home, ".pi/agent/settings.json")
	if got := fmt.Sprint(files, string(settings)); got != "[. .pi .pi/agent .pi/agent/settings.json]{}" {
		r.Errorf("the home folder was written: %s", got)
	}
}

func (r *trial) expectOnlyGuard(kind string, args ...string) report.Result {
	r.Helper()
	result := r.result(r.command(append(args, "a.feature")...).Run(), 1)
	other := func(v report.Violation) bool { return v.Guard != kind || v.Scenario != "first" }
	unpassed := func(s report.Scenario) bool { return s.Status != report.Pass }
	if len(result.Violations) == 0 || slices.ContainsFunc(result.Violations, other) || slices.ContainsFunc(result.Scenarios, unpassed) ||
		result.Verdict != report.Fail || !strings.Contains(r.output.String(), "VIOLATION of the "+kind+" guard") {
		r.Fatalf("want the %s guard alone to fail the run:\n%s", kind, &r.output)
	}
	r.expectNothingLeft()
	return result
}

const twoQuietScenarios = `
Scenario: first
  When I type "ihello"
Scenario: second
  Then the file "a" does not exist`

func TestEachInjectedFaultFiresItsGuardAlone(t *testing.T) {
	for _, kind := range guards.Kinds() {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			newTrial(t, twoQuietScenarios).expectOnlyGuard(kind, "--inject", kind)
		})
	}
}

func TestTheVariableBreaksAResponseHandlerOfPivi(t *testing.T) {
	t.Parallel()
	r := newTrial(t, twoQuietScenarios)
	r.env = append(r.env, "PIVI_E2E_INJECT_HANDLER_FAILURE=1")
	plugin, err := filepath.Abs("../..")
	r.must(err)
	result := r.expectOnlyGuard("handler", "--plugin", plugin)
	if !strings.Contains(fmt.Sprint(result.Violations), "of injected: ") {
		t.Errorf("failures() did not name the child:\n%s", &r.output)
	}
}

// stuck has an editor and a Pi that is in mid-reply. It calls the test, then waits for what never comes.
const stuck = `
Scenario: stuck
  Given the model holds its next reply
  And the model replies "Never."
  When Pi is prompted with "Hi"
  And the model is holding
  And I run ":call sockconnect('pipe', '$TMP/ready')"
  Then the screen shows "what never comes"
Scenario: next
  Then the file "a" does not exist`

func startStuck(t *testing.T) (*trial, *exec.Cmd) {
	t.Helper()
	r := newTrial(t, stuck)
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: r.tmp + "/ready"})
	r.must(err)
	t.Cleanup(func() { _ = listener.Close() })
	command := r.command("--jobs", "1", "--timeout", waitLimit.String(), "a.feature")
	r.must(command.Start())
	r.must(listener.SetDeadline(time.Now().Add(waitLimit)))
	conn, err := listener.Accept()
	r.must(err)
	r.must(conn.Close())
	if alive := r.alive(); !slices.Contains(alive, "nvim") || !slices.Contains(alive, "pi") {
		t.Fatalf("want a Neovim and a Pi in mid-run, found %v", alive)
	}
	return r, command
}

func TestCtrlCCleansUpAndReports(t *testing.T) {
	t.Parallel()
	r, command := startStuck(t)
	// A terminal signals the whole process group.
	r.must(syscall.Kill(-command.Process.Pid, syscall.SIGINT))
	result := r.result(command.Wait(), 130)
	if result.Verdict != report.Fail || !result.Interrupted || len(result.Violations) > 0 ||
		result.Scenarios[0].Error != "interrupted" || result.Scenarios[1].Status != report.Skipped {
		t.Errorf("got %+v", result)
	}
	r.expectNothingLeft()
}

func TestSIGKILLLeavesOnlyARootThatTheNextRunSweeps(t *testing.T) {
	t.Parallel()
	r, command := startStuck(t)
	r.must(command.Process.Kill())
	_ = command.Wait()
	// Nothing announces the end of a process that is not our child.
	deadline := time.After(waitLimit)
	for look := time.Tick(20 * time.Millisecond); len(r.alive()) > 0; {
		select {
		case <-look:
		case <-deadline:
			t.Fatalf("still alive: %v", r.alive())
		}
	}
	if roots := r.roots(); len(roots) != 1 {
		t.Fatalf("want one root to sweep, found %v", roots)
	}
	r.result(r.command("a.feature:11").Run(), 0)
	r.expectNothingLeft()
}
