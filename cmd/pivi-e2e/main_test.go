package main

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"pivi/internal/toolchain"
	"pivi/test/needs"
)

// TestMain puts this binary on PATH as pivi-e2e.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"pivi-e2e": main})
}

// toolEnvironment lets a run with another HOME use the tools that are already there.
func toolEnvironment(t *testing.T) []string {
	t.Helper()
	tools := needs.Pi(t)
	return []string{
		"PIVI_E2E_CACHE=" + tools.Cache, "PIVI_E2E_NVIM=" + tools.Nvim, "PIVI_E2E_PI=" + os.Getenv("PIVI_E2E_PI"),
		"GORACE=atexit_sleep_ms=0",
		// godog runs `go env` as it loads, and the go command would keep its usage counters under HOME.
		"TEST_TELEMETRY_DIR=" + os.DevNull,
	}
}

// exitCode is -1 for a program that did not start, or was killed.
func exitCode(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	} else if err != nil {
		return -1
	}
	return 0
}

func TestCommandLine(t *testing.T) {
	needs.Pi(t)
	// A script has another HOME, where npm may not find the registry.
	pis, err := toolchain.NewFinder(toolchain.Options{Pis: []string{"oldest", toolchain.PinnedPi()}}).Find(t.Context(), toolchain.Needs{})
	if err != nil {
		t.Fatal(err)
	}
	runScripts(t, "testdata", func(env *testscript.Env) error {
		env.Setenv("PINNED_PI", pis[1].PiChoice)
		return nil
	})
}

func runScripts(t *testing.T, dir string, setup func(*testscript.Env) error) {
	t.Helper()
	environment := toolEnvironment(t)
	binary, err := exec.LookPath("pivi-e2e")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: dir,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, environment...)
			return setup(env)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// windows FILE saves a file again with a byte-order mark and CRLF.
			"windows": func(ts *testscript.TestScript, _ bool, args []string) {
				text := "\uFEFF" + strings.ReplaceAll(ts.ReadFile(args[0]), "\n", "\r\n")
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o600))
			},
			// cr FILE saves a file again with CR alone at the end of each line.
			"cr": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(ts.ReadFile(args[0]), "\n", "\r")), 0o600))
			},
			// exits CODE ARGS... runs pivi-e2e, and wants that exit code.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				if code := exitCode(ts.Exec(binary, args[1:]...)); strconv.Itoa(code) != args[0] {
					ts.Fatalf("exit code %d, want %s", code, args[0])
				}
			},
		},
	})
}
