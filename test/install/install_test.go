package install

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pivi/guards"
	"pivi/harness"
	"pivi/steps"
	"pivi/test/needs"
	"pivi/test/worldtest"
)

// snapshot commits what git would take of the work tree to a new repository, and returns its URL.
func snapshot(t *testing.T) string {
	t.Helper()
	tree, _ := filepath.Abs("../..")
	repository := filepath.Join(t.TempDir(), "pivi")
	git := func(args ...string) string {
		command := exec.CommandContext(t.Context(), "git", append([]string{"--git-dir", repository}, args...)...)
		command.Dir = tree
		command.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
		output, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, output)
		}
		return string(output)
	}
	git("init", "--bare", "--initial-branch", "main")
	git("--work-tree", tree, "add", ".")
	git("--work-tree", tree, "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-m", "Snapshot")
	// Go caches a test's result by the files that the test itself looked at.
	for name := range strings.Lines(git("ls-files")) {
		_, _ = os.Stat(filepath.Join(tree, strings.TrimSpace(name)))
	}
	return "file://" + repository
}

// bareWorld has no plugin, and nothing on PATH but Neovim, Pi, Node and git.
func bareWorld(t *testing.T) *worldtest.World {
	t.Helper()
	w := worldtest.New(t, harness.Config{Hooks: steps.Hooks()})
	bin := filepath.Join(w.Sandbox().Root(), "bin")
	git, err := exec.LookPath("git")
	w.Must(err)
	// git's own scripts need sed and the like, so git alone keeps the full PATH.
	w.Sandbox().Setenv("REAL_GIT", git)
	w.Sandbox().Setenv("REAL_PATH", os.Getenv("PATH"))
	w.Must(os.WriteFile(filepath.Join(bin, "git"), []byte("#!/bin/sh\nPATH=$REAL_PATH exec \"$REAL_GIT\" \"$@\"\n"), 0o700))
	w.Must(os.Remove(filepath.Join(bin, "rg")))
	w.Sandbox().Setenv("PATH", bin)
	return w
}

func TestThePluginWorksFromAFreshClone(t *testing.T) {
	w := bareWorld(t)
	ctx := t.Context()
	if w.Eval(`return vim.pack ~= nil`) != true {
		needs.Missing(t, "Neovim 0.12, for vim.pack")
	}
	holds := func(expression string) {
		t.Helper()
		w.Must(w.Wait(ctx, func(context.Context) error {
			if w.Eval("return "+expression) != true {
				return fmt.Errorf("not true: %s", expression)
			}
			return nil
		}))
	}
	holds(`vim.fn.exists(":Pi") + vim.fn.executable("rg") + vim.fn.executable("sh") == 0`)
	w.Eval(`vim.pack.add({ (...) }, { confirm = false })`, snapshot(t))

	w.Must(w.Sandbox().WriteFile("a.txt", []byte("one\n")))
	edit := harness.Call{Tool: "edit", Arguments: `{"path": "a.txt", "edits": [{"oldText": "unsaved", "newText": "two"}]}`}
	w.Reply(harness.Reply{Calls: []harness.Call{edit}}, harness.Reply{Text: "Changed."})
	w.Must(w.Nvim().Run(ctx, ":edit a.txt"))
	w.Must(w.Nvim().Press(ctx, "ounsaved<Esc>"))
	w.Must(w.Nvim().Run(ctx, ":Pi ask Change it"))
	w.Must(w.Idle(ctx))
	holds(`vim.deep_equal(vim.fn.getbufline("a.txt", 1, "$"), { "one", "two" })`)
	holds(`vim.deep_equal(vim.fn.readfile("a.txt"), { "one", "two" })`)
	if screen := w.Screen().Text(); !strings.Contains(screen, "Changed.") {
		t.Errorf("the answer does not show:\n%s", screen)
	}

	w.Must(w.Nvim().Run(ctx, ":help pivi"))
	holds(`vim.endswith(vim.api.nvim_buf_get_name(0), "/site/pack/core/opt/pivi/doc/pivi.txt")`)
	for _, violation := range guards.Check(w.End()) {
		t.Errorf("the %s guard: %s", violation.Guard, violation.Detail)
	}
}
