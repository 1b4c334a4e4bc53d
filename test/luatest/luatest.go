// Package luatest runs the plugin's Lua from Go tests, in an embedded Neovim.
package luatest

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pivi/internal/nvimrpc"
	"pivi/internal/toolchain"
	"pivi/test/needs"
)

// waitLimit bounds each call and the exit, so that a stuck editor fails a test instead of hanging it.
const waitLimit = 30 * time.Second

// T is the part of *testing.T that *rapid.T has too.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Nvim is a clean, headless Neovim that has loaded the plugin.
type Nvim struct {
	Client *nvimrpc.Client // for calls whose error the test wants to see
	Home   string          // its temporary HOME, and its working folder
}

// Start starts a Neovim with the repository on 'runtimepath', and ends it when the test ends.
func Start(t testing.TB) *Nvim {
	t.Helper()
	tools := needs.Neovim(t)
	DependOn(t, "plugin", "lua")
	home := must(t, func() (string, error) { return os.MkdirTemp("", "pivi-lua-") }) // short, as it will hold sockets
	t.Cleanup(func() {
		if err := os.RemoveAll(home); err != nil {
			t.Errorf("removing Neovim's home: %v", err)
		}
	})

	// The test's own context ends before its clean-up, which is too early for an orderly exit.
	ctx, kill := context.WithCancel(context.Background())
	t.Cleanup(kill)
	cmd := exec.CommandContext(ctx, tools.Nvim, "--clean", "--embed", "--headless", "-n",
		"--cmd", "lua vim.opt.runtimepath:prepend(vim.env.PIVI_REPOSITORY)")
	cmd.Dir = home
	cmd.Env = append(environment(home, tools), "PIVI_REPOSITORY="+must(t, repositoryRoot))
	var stderr strings.Builder
	cmd.Stderr = &stderr
	cmd.WaitDelay = time.Second
	client := nvimrpc.New(must(t, cmd.StdoutPipe), must(t, cmd.StdinPipe))
	if err := cmd.Start(); err != nil {
		t.Fatalf("starting Neovim: %v", err)
	}
	t.Cleanup(func() {
		timer := time.AfterFunc(waitLimit, kill)
		defer timer.Stop()
		_ = client.Notify("nvim_command", "qall!") // fails only if the test has quit the editor itself
		<-client.Done()
		if err := cmd.Wait(); err != nil {
			t.Errorf("Neovim did not exit cleanly: %v\n%s", err, &stderr)
		}
	})
	return &Nvim{Client: client, Home: home}
}

// Exec runs Lua code, in which args are `...`, and decodes what it returns into result, which may be nil.
// An empty Lua table is a list: a Go map needs vim.empty_dict().
func (n *Nvim) Exec(t T, result any, code string, args ...any) {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), waitLimit)
	defer cancel()
	if err := n.Client.Call(ctx, "nvim_exec_lua", result, code, append([]any{}, args...)); err != nil {
		t.Fatalf("%v", err)
	}
}

// DependOn tells `go test` that the result depends on these folders of the repository. Its cache knows only
// the files that the test's own process opens, and would replay a pass after a change to what a child reads.
func DependOn(t T, folders ...string) {
	t.Helper()
	root := must(t, repositoryRoot)
	for _, folder := range folders {
		// Listing a folder, or failing to, is all that the cache needs to see.
		_ = filepath.WalkDir(filepath.Join(root, folder), func(string, fs.DirEntry, error) error { return nil })
	}
}

// environment leaves the XDG folders unset, which puts them all under home.
func environment(home string, tools toolchain.Tools) []string {
	path := []string{filepath.Dir(tools.Node), filepath.Dir(tools.Ripgrep), os.Getenv("PATH")}
	return []string{
		"HOME=" + home,
		"TMPDIR=" + home,
		"LANG=C.UTF-8",
		"PATH=" + strings.Join(path, string(os.PathListSeparator)),
	}
}

// startFolder is the package under test, whichever folder a test moves to later.
var startFolder, _ = os.Getwd()

func repositoryRoot() (string, error) {
	for dir := startFolder; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir, nil
		}
	}
	return "", errors.New("no go.mod above the test's folder")
}

func must[V any](t T, get func() (V, error)) V {
	t.Helper()
	value, err := get()
	if err != nil {
		t.Fatalf("starting Neovim: %v", err)
	}
	return value
}
