package toolchain

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// needPi skips a test as needs.Pi does, which imports this package.
func needPi(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("-short leaves out the tests that need Pi")
	}
}

func mustResolve(t *testing.T, options Options) Tools {
	t.Helper()
	needPi(t)
	tools, err := Resolve(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return tools
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("error lacks %q: %v", part, err)
		}
	}
}

func script(t *testing.T, name, body string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

// bareMachine has an empty cache, no overrides, and only the given programs on PATH.
func bareMachine(t *testing.T, programs ...string) {
	t.Helper()
	bin := t.TempDir()
	for _, program := range programs {
		if err := os.Symlink(program, filepath.Join(bin, filepath.Base(program))); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", bin)
	t.Setenv("PIVI_E2E_CACHE", t.TempDir())
	t.Setenv("PIVI_E2E_NVIM", "")
	t.Setenv("PIVI_E2E_PI", "")
}

func TestResolvedToolsWork(t *testing.T) {
	tools := mustResolve(t, Options{Progress: os.Stderr})
	for _, test := range []struct {
		argv []string
		want string
	}{
		// Neovim finds its runtime and its parsers by paths that conda wrote into it.
		{[]string{tools.Nvim, "--clean", "--headless", "-c",
			`lua io.write(vim.treesitter.get_string_parser("# a\n", "markdown"):parse()[1]:root():type())`, "-c", "q"}, "document"},
		{[]string{tools.Node, "--version"}, tools.Versions["node"]},
		{[]string{tools.Ripgrep, "--version"}, tools.Versions["ripgrep"]},
		{append(tools.Pi, "--version"), tools.Versions["pi"]},
		{append(tools.QuickPi, "--version"), tools.Versions["pi"]},
	} {
		cmd := exec.CommandContext(t.Context(), test.argv[0], test.argv[1:]...)
		cmd.Env = []string{"HOME=" + t.TempDir()}
		if output, err := cmd.CombinedOutput(); err != nil || test.want == "" || !strings.Contains(string(output), test.want) {
			t.Errorf("%q printed %q (%v), want %q", test.argv, output, err, test.want)
		}
	}
	for _, dir := range []string{tools.PiPackage, filepath.Join(tools.NodeModules, "@earendil-works", "pi-ai")} {
		if _, err := readManifest(dir); err != nil {
			t.Error(err)
		}
	}
}

func TestSecondRunInstallsNothingAndLeavesHomeAlone(t *testing.T) {
	first := mustResolve(t, Options{})
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("PIVI_E2E_CACHE", first.Cache)

	var progress strings.Builder
	second := mustResolve(t, Options{Progress: &progress})
	if progress.Len() > 0 || !slices.Equal(first.Pi, second.Pi) {
		t.Errorf("the second run printed %q and chose %q over %q", &progress, second.Pi, first.Pi)
	}
	if entries, _ := os.ReadDir(home); len(entries) > 0 {
		t.Errorf("HOME gained %v", entries)
	}
}

func TestOnlyThePinnedNodeGetsASnapshot(t *testing.T) {
	tools := mustResolve(t, Options{})
	pinned := strings.Contains(tools.Node, filepath.Join(layout, "nodejs-")) && len(tools.Pi) > 1
	if has := strings.Contains(strings.Join(tools.QuickPi, " "), "--snapshot-blob="); has != pinned {
		t.Errorf("Pi starts with %q", tools.QuickPi)
	}
}

func TestOwnToolsNeedNoInstall(t *testing.T) {
	own := mustResolve(t, Options{})
	bareMachine(t, own.Nvim, own.Node, own.Ripgrep, filepath.Join(own.NodeModules, ".bin", "pi"))
	t.Setenv("PIVI_E2E_PI", "pi")

	var progress strings.Builder
	tools := mustResolve(t, Options{Progress: &progress})
	if progress.Len() > 0 || tools.Nvim != filepath.Join(os.Getenv("PATH"), "nvim") {
		t.Errorf("printed %q and chose %s", &progress, tools.Nvim)
	}
	if tools.Node != own.Node || tools.Pi[0] != own.Node || !slices.Equal(tools.QuickPi, tools.Pi) || tools.PiPackage != own.PiPackage {
		t.Errorf("got %+v, want the Node and Pi of %+v", tools, own)
	}
}

func TestTheOldestPiIsTheOneThatTheHealthCheckNames(t *testing.T) {
	version := mustResolve(t, Options{Pi: "oldest", Progress: os.Stderr}).Versions["pi"]
	health, err := os.ReadFile("../../lua/pivi/health.lua")
	if err != nil || !strings.Contains(string(health), `OLDEST_PI = "`+version+`"`) {
		t.Errorf("health.lua does not have %s as the oldest Pi (%v)", version, err)
	}
}

func TestWrappedPiIsStartedAsItIs(t *testing.T) {
	own := mustResolve(t, Options{})
	wrapper := script(t, "pi", `exec "`+strings.Join(own.Pi, `" "`)+`" "$@"`)
	tools := mustResolve(t, Options{Pi: wrapper})
	if !slices.Equal(tools.Pi, []string{wrapper}) || tools.Versions["pi"] != own.Versions["pi"] {
		t.Errorf("got %+v", tools)
	}
}

func TestEveryMissingToolIsNamed(t *testing.T) {
	bareMachine(t, script(t, "node", "echo v22.9.0"))
	_, err := Resolve(t.Context(), Options{})
	wantError(t, err, "nvim is not on PATH", "Neovim 0.11 or newer", "brew install neovim",
		"22.9.0, which is too old", "Node 22.19 or newer", "nodejs.org", "brew install ripgrep", "micromamba, mamba or conda")
}

func TestFailedInstallShowsWhy(t *testing.T) {
	bareMachine(t, script(t, "mamba", "echo 'no route to the channel' >&2; exit 3"))
	_, err := Resolve(t.Context(), Options{})
	wantError(t, err, "mamba failed (exit status 3)", "no route to the channel", "brew install neovim")
}

func TestBadOverrides(t *testing.T) {
	t.Setenv("PIVI_E2E_PI", "")
	other := script(t, "other", "echo hello")
	for name, test := range map[string]struct {
		options Options
		want    []string
	}{
		"absent Neovim": {Options{Nvim: "/no/such"}, []string{"--nvim", "no such file", "brew install neovim"}},
		"a folder":      {Options{Nvim: t.TempDir()}, []string{"--nvim", "is a directory"}},
		"not Neovim":    {Options{Nvim: other}, []string{"--nvim", "is not Neovim", "hello"}},
		"old Neovim":    {Options{Nvim: script(t, "nvim", "echo NVIM v0.9.5")}, []string{"0.9.5", "0.11 or newer"}},
		"absent Pi":     {Options{Pi: "no-such-pi"}, []string{"--pi", "not on PATH", "npm install -g"}},
		"not Pi":        {Options{Pi: other}, []string{"--pi", "is not Pi", "npm install -g"}},
		"crashing Pi":   {Options{Pi: script(t, "pi", "echo no engine >&2; exit 7")}, []string{"--pi", "status 7", "no engine"}},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Resolve(t.Context(), test.options)
			wantError(t, err, test.want...)
		})
	}
}

func TestUnusableCacheFolder(t *testing.T) {
	t.Setenv("PIVI_E2E_CACHE", script(t, "a-file", ""))
	_, err := Resolve(t.Context(), Options{})
	wantError(t, err, "not a directory", "PIVI_E2E_CACHE")
}

func TestInterruptIsNotReportedAsAMissingTool(t *testing.T) {
	own := mustResolve(t, Options{})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Resolve(ctx, Options{Nvim: own.Nvim}); !errors.Is(err, context.Canceled) || strings.Contains(err.Error(), "brew") {
		t.Errorf("error = %v", err)
	}
}

func TestOlder(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"0.9.5", "0.11"}: true, {"0.11.0", "0.11"}: false, {"1.0.0", "0.11"}: false,
		{"22.18.9", "22.19"}: true, {"22.19.0", "22.19"}: false, {"100.0.0", "22.19"}: false,
	} {
		if got := older(pair[0], pair[1]); got != want {
			t.Errorf("older(%q) = %v", pair, got)
		}
	}
}

func TestLockfileNamesNoRegistry(t *testing.T) {
	if strings.Contains(string(piLockfile)+string(oldestPiLockfile), `"resolved"`) {
		t.Error("regenerate the lockfile with --omit-lockfile-registry-resolved")
	}
}
