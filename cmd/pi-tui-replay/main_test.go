package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"pivi/harness"
	"pivi/test/worldtest"
)

// TestMain puts this binary on PATH as pi-tui-replay.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"pi-tui-replay": main})
}

// environment has a HOME of its own, the tools that are already there, and a Pi with the scripted model.
func environment(w *worldtest.World) []string {
	return append(w.Sandbox().Environ(), "PIVI_E2E_CACHE="+w.Pis().Tools().Cache, "PIVI_E2E_PI="+w.Pis().Tools().Pi[0], "GORACE=atexit_sleep_ms=0")
}

func TestCommandLine(t *testing.T) {
	binary, err := exec.LookPath("pi-tui-replay")
	if err != nil {
		t.Fatal(err)
	}
	w := worldtest.New(t, harness.Config{})
	w.Reply(harness.Reply{WhenSent: "fruit", Text: "A pear."}, harness.Reply{WhenSent: "tree", Text: "An \x1b[2Jelm."})
	samples, err := filepath.Abs("../../fixtures/components")
	w.Must(err)
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, environment(w)...)
			return os.CopyFS(filepath.Join(env.WorkDir, "samples"), os.DirFS(samples))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// exits CODE ARGS... runs pi-tui-replay, and wants that exit code.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				code := 0
				if exit, ok := errors.AsType[*exec.ExitError](ts.Exec(binary, args[1:]...)); ok {
					code = exit.ExitCode()
				}
				if strconv.Itoa(code) != args[0] {
					ts.Fatalf("exit code %d, want %s", code, args[0])
				}
			},
		},
	})
}

func TestNoSignalLeavesABusyModuleRunning(t *testing.T) {
	for signal, want := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGKILL: -1} {
		w := worldtest.New(t, harness.Config{})
		w.Must(w.Sandbox().WriteFile("busy.ts", []byte(`import { spawn } from "node:child_process";
			import { openSync, writeSync } from "node:fs";
			const fifo = openSync("fifo", "w");
			spawn("tail", ["-f", "/dev/null"], { stdio: ["ignore", "ignore", fifo] });
			writeSync(fifo, "busy\n");
			for (;;);`)))
		wantAllGone(t, w, signal, want, "--module", "busy.ts")
	}
}

func TestASignalEndsAllThatACommandStarted(t *testing.T) {
	for _, command := range []string{
		`exec 3>fifo; (tail -f /dev/null &); env -i tail -f /dev/null & echo busy >&3; wait`,
		`exec 3>fifo; trap '' TERM; tail -f /dev/null & echo busy >&3; wait`,
	} {
		wantAllGone(t, worldtest.New(t, harness.Config{}), syscall.SIGTERM, 130, "--command", command)
	}
}

// wantAllGone signals pi-tui-replay once "busy" is written to a FIFO, whose end shows that all its writers are gone.
func wantAllGone(t *testing.T, w *worldtest.World, signal syscall.Signal, want int, arguments ...string) {
	t.Helper()
	path := filepath.Join(w.Sandbox().Project(), "fifo")
	w.Must(syscall.Mkfifo(path, 0o600))
	fifo, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	w.Must(err)
	defer fifo.Close()
	early, err := os.OpenFile(path, os.O_WRONLY, 0) // with no writer yet, a read would end at once
	w.Must(err)
	w.Must(fifo.SetReadDeadline(time.Now().Add(time.Minute)))

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "pi-tui-replay", arguments...)
	cmd.Dir = w.Sandbox().Project()
	cmd.Env = append(environment(w), "PIVI_E2E_PI=")
	w.Must(cmd.Start())
	line, err := bufio.NewReader(fifo).ReadString('\n')
	w.Must(errors.Join(err, early.Close(), cmd.Process.Signal(signal)))
	_ = cmd.Wait()
	if _, err := io.ReadAll(fifo); err != nil || strings.TrimSpace(line) != "busy" || cmd.ProcessState.ExitCode() != want {
		t.Errorf("after %v: %v, and waiting for its processes to end: %v", signal, cmd.ProcessState, err)
	}
}
