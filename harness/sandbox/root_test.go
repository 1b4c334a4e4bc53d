package sandbox

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestOldCompiledExtensionsGoOnceADay(t *testing.T) {
	dir := t.TempDir()
	write := func(name string, age time.Duration) {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Chtimes(path, time.Time{}, time.Now().Add(-age))); err != nil {
			t.Fatal(err)
		}
	}
	pruneLeaves := func(want int) {
		t.Helper()
		pruneCompiled(dir)
		left, _ := filepath.Glob(filepath.Join(dir, "*.mjs"))
		if len(left) != want || !slices.Contains(left, filepath.Join(dir, "young.mjs")) {
			t.Errorf("left %v, want %d files with the young one", left, want)
		}
	}
	write("young.mjs", time.Hour)
	write("old.mjs", 2*compiledLifetime)
	pruneLeaves(1)
	write("old.mjs", 2*compiledLifetime)
	pruneLeaves(2)
	write("pruned", 2*pruneInterval)
	pruneLeaves(1)
}
