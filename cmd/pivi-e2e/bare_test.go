package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"pivi/test/needs"
)

// TestWithOnlyNode runs on a PATH that has node, npm and sh, with a cache that has nothing but Pi.
func TestWithOnlyNode(t *testing.T) {
	tools := needs.Pi(t)
	npm, err := exec.LookPath(filepath.Join(filepath.Dir(tools.Node), "npm"))
	if err != nil {
		npm, _ = exec.LookPath("npm") // The link to nothing fails below.
	}
	bin := t.TempDir()
	for name, target := range map[string]string{"node": tools.Node, "npm": npm, "sh": "/bin/sh"} {
		if err := os.Symlink(target, filepath.Join(bin, name)); err != nil {
			t.Fatal(err)
		}
	}
	runScripts(t, "testdata/bare", func(env *testscript.Env) error {
		env.Setenv("PATH", bin)
		env.Setenv("PIVI_E2E_NVIM", "")
		env.Setenv("PIVI_E2E_CACHE", filepath.Join(env.WorkDir, "cache"))
		env.Setenv("PIVI_E2E_PI", filepath.Join(tools.NodeModules, ".bin", "pi"))
		return nil
	})
}
