package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"pivi/internal/e2ecli"
)

// TestFeatures runs every feature of this repository, as `go run ./cmd/pivi-e2e` does.
func TestFeatures(t *testing.T) {
	t.Chdir("../..")
	// Go caches a test's result by the files that the test itself looked at, not those that Neovim or Pi did.
	for _, folder := range []string{"features", "fixtures", "plugin", "lua", "companion", "doc"} {
		_ = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, _ error) error {
			_, _ = os.Stat(path)
			return nil
		})
	}
	if code := e2ecli.Main([]string{"--out", t.TempDir()}, t.Output(), t.Output()); code != 0 {
		t.Errorf("pivi-e2e exited with %d", code)
	}
}
