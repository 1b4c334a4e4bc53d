package guards_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"pivi/guards"
	"pivi/harness"
	"pivi/internal/proc/procs"
	"pivi/test/needs"
	"pivi/test/worldtest"
)

// expect ends the world, and wants exactly these violations, each given as "guard: part of detail".
func expect(t *testing.T, w *worldtest.World, want ...string) {
	t.Helper()
	got := guards.Check(w.End())
	if len(got) != len(want) {
		t.Fatalf("violations are %q, want %q", got, want)
	}
	for i, violation := range got {
		if guard, part, _ := strings.Cut(want[i], ": "); violation.Guard != guard || !strings.Contains(violation.Detail, part) {
			t.Errorf("violation %d is %q, want %q", i, violation, want[i])
		}
	}
	if _, err := os.Stat(w.Sandbox().Root()); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the sandbox is still there: %v", err)
	}
}

func TestEachInjectionFiresItsGuardAlone(t *testing.T) {
	t.Parallel()
	evidence := map[string]string{
		"settings": `"injected": true`, "leak": "sleep 600", "cleanup": "was killed", "exit": "exit code 3",
		"picker": "vim.ui.select", "handler": "threw on purpose", "tool": "injected not found",
		"prompt": "A message of many lines.", "script": "never used", "network": "/injected): by pid",
	}
	for _, kind := range guards.Kinds() {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			w := worldtest.New(t, harness.Config{})
			guard, err := guards.Find(kind)
			w.Must(err)
			w.Must(guard.Inject(t.Context(), w.World))
			if evidence[kind] == "" {
				t.Error("the table has no evidence for this guard")
			}
			expect(t, w, kind+": "+evidence[kind])
		})
	}
}

// A daemon with a session of its own, no environment, no parent and another folder.
const hide = `(cd /; setsid env -i /bin/sh -c 'trap "" TERM HUP; echo $$; exec sleep 600 >&-' 2>&- <&- &) | cat`

func TestAHiddenDaemonIsBlamedOnItsOwnWorld(t *testing.T) {
	needs.Linux(t, "only Linux lets a process adopt orphans")
	t.Parallel()
	guilty := worldtest.New(t, harness.Config{})
	innocent := worldtest.New(t, harness.Config{})
	arguments, _ := json.Marshal(map[string]string{"command": hide})
	guilty.Reply(harness.Reply{Calls: []harness.Call{{Tool: "bash", Arguments: string(arguments)}}}, harness.Reply{Text: "done"})
	innocent.Nvim()
	guilty.Turn("go")
	pid, err := strconv.Atoi(strings.TrimSpace(guilty.Model().Requests()[1].Messages[2].Text))
	guilty.Must(err)

	expect(t, innocent)
	if !procs.Alive(pid) {
		t.Fatal("another world's take-down ended the daemon")
	}
	expect(t, guilty, fmt.Sprintf("leak: pid %d: sleep 600", pid))
	if procs.Alive(pid) {
		t.Error("the daemon was not killed")
	}
}

func TestADaemonThatKeepsForkingIsCaughtAndEnded(t *testing.T) {
	needs.Linux(t, "only Linux lets a process adopt orphans")
	t.Parallel()
	w := worldtest.New(t, harness.Config{})
	w.Must(w.Sandbox().WriteFile("hop.sh", []byte("/bin/sh hop.sh &\n")))
	// Each generation inherits the pipe's writing end, so the pipe ends with the last of them.
	path := filepath.Join(t.TempDir(), "pipe")
	w.Must(syscall.Mkfifo(path, 0o600))
	pipe, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	w.Must(err)
	defer func() { w.Must(syscall.Close(pipe)) }()
	w.Eval(`vim.system({ "sh", "-c", 'setsid env -i /bin/sh hop.sh >"$0" 2>&-', ... }):wait()`, path)

	found := guards.Check(w.End())
	if len(found) == 0 || slices.ContainsFunc(found, func(v guards.Violation) bool { return v.Guard != "leak" }) {
		t.Errorf("violations are %q, want only leaks", found)
	}
	if _, err := syscall.Read(pipe, make([]byte, 1)); err != nil {
		t.Errorf("the daemon still holds its pipe: %v", err)
	}
}

func TestAPiInPrintModeIsWaitedFor(t *testing.T) {
	t.Parallel()
	w := worldtest.New(t, harness.Config{})
	w.Eval(`vim.system({ "pi", "-p", "unforeseen" })`)
	expect(t, w, "script: unforeseen")
}

func TestAPiThatAShellIsSlowToStartIsWaitedFor(t *testing.T) {
	t.Parallel()
	w := worldtest.New(t, harness.Config{})
	w.Eval(`local job = vim.fn.jobstart({ "sh", "-c", "i=0; while [ $i -lt 50000 ]; do i=$((i+1)); done; pi --mode rpc" })
		vim.fn.chansend(job, '{"type": "prompt", "message": "unforeseen"}\n')`)
	expect(t, w, "script: unforeseen")
}

func TestAnErrorIsNotExcusedByALongerOne(t *testing.T) {
	t.Parallel()
	w := worldtest.New(t, harness.Config{})
	w.Must(w.Nvim().Run(t.Context(), `echoerr "first oops"`))
	w.Must(w.Errors().Expect(t.Context(), "first"))
	w.Must(w.Nvim().Run(t.Context(), `echoerr "oops"`))
	expect(t, w, "handler: error: oops")
}

func TestARunningToolIsNoLeak(t *testing.T) {
	t.Parallel()
	w := worldtest.New(t, harness.Config{})
	w.Reply(harness.Reply{Calls: []harness.Call{{Tool: "bash", Arguments: `{"command": "tail -f /dev/null"}`}}})
	w.Must(w.Prompt(t.Context(), "go"))
	expect(t, w)
}

func TestACallWithNoReply(t *testing.T) {
	t.Parallel()
	w := worldtest.New(t, harness.Config{})
	w.Reply(harness.Reply{Text: "for another", WhenSent: "other"})
	w.Must(w.Prompt(t.Context(), "unforeseen"))
	expect(t, w, "script: unforeseen", "script: for another")
}

func TestEveryShownErrorCountsUnlessExpected(t *testing.T) {
	t.Parallel()
	for name, keys := range map[string]string{
		"command":     `:oops<CR>`,
		"echoerr":     `:echoerr "oo" .. "ps"<CR>`,
		"scheduled":   `:lua vim.schedule(function() error("first\noops") end)<CR>`,
		"timer":       `:lua vim.uv.new_timer():start(0, 0, function() error("oops") end)<CR>`,
		"autocommand": `:au InsertEnter * lua error("oops")<CR>i`,
		"function":    `:call execute(["function F()", "oops", "endfunction"]) | call F()<CR>`,
		"notify":      `:lua vim.notify("oops", vim.log.levels.ERROR)<CR>`,
		"no history":  `:lua vim.api.nvim_echo({ { "oops" } }, false, { err = true })<CR>`,
	} {
		for _, ending := range []string{"expected", "unexpected", "quit"} {
			t.Run(name+"/"+ending, func(t *testing.T) {
				w := worldtest.New(t, harness.Config{})
				w.Must(w.Nvim().Press(t.Context(), keys))
				w.Must(w.Settle(t.Context()))
				switch ending {
				case "expected":
					w.Must(w.Errors().Expect(t.Context(), "oops"))
					expect(t, w)
					return
				case "quit":
					w.Must(w.Nvim().Run(t.Context(), "qa!"))
				}
				expect(t, w, "handler: oops")
			})
		}
	}
}

func TestWhatWasNotShownAsAnErrorIsNone(t *testing.T) {
	t.Parallel()
	w := worldtest.New(t, harness.Config{})
	w.Must(w.Nvim().Run(t.Context(), "silent! oops"))
	w.Eval(`pcall(vim.cmd, "oops"); vim.notify("careful", vim.log.levels.WARN); print("E1: a quote")`)
	expect(t, w)
}

func TestThePluginsOwnFailures(t *testing.T) {
	t.Parallel()
	for probe, want := range map[string]string{`return { "it threw" }`: "it threw", `error("no list")`: "could not be read"} {
		w := worldtest.New(t, harness.Config{Hooks: harness.Hooks{Failures: probe}})
		w.Nvim()
		expect(t, w, "handler: "+want)
	}
}

func TestAnExtensionError(t *testing.T) {
	t.Parallel()
	w := worldtest.New(t, harness.Config{})
	w.Must(w.Pis().Extensions.Add("../harness/testdata/probe.ts"))
	w.Turn("/throw")
	expect(t, w, "handler: the command broke")
}

func TestAnEditorThatDiedCannotBeVouchedFor(t *testing.T) {
	t.Parallel()
	crashed := worldtest.New(t, harness.Config{})
	if crashed.Nvim().Lua(t.Context(), `vim.uv.kill(vim.uv.os_getpid(), 9)`, nil) == nil {
		t.Error("a dead editor answered")
	}
	expect(t, crashed, "exit: signal: killed", "picker: cannot tell", "handler: cannot tell")

	killed := worldtest.New(t, harness.Config{})
	killed.Must(killed.Nvim().Kill(t.Context()))
	expect(t, killed)
}

func TestAnAnswerThatMetNoPicker(t *testing.T) {
	t.Parallel()
	w := worldtest.New(t, harness.Config{})
	w.Must(w.Pickers().Choose(t.Context(), "pear"))
	expect(t, w, `picker: the choice of "pear"`)
}

func TestTheUsersOwnSettingsAreWatchedAndNotRepaired(t *testing.T) {
	needs.Pi(t)
	dir := t.TempDir()
	t.Setenv("PI_CODING_AGENT_DIR", dir)
	path := filepath.Join(dir, "settings.json")

	w := worldtest.New(t, harness.Config{})
	w.Must(w.Sandbox().Settings.Set(`{"theme": "dark"}`))
	w.Must(os.WriteFile(path, nil, 0o600))
	expect(t, w, "settings: "+path+" changed")
	w.Must(os.Remove(path))

	w.Must(os.Mkdir(path, 0o700))
	expect(t, worldtest.New(t, harness.Config{}), "settings: cannot tell")
}
