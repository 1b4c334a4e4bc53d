// Package features runs this repository's features under go test.
//
// go test gives a package ten minutes, which the whole suite nearly fills on two cores. So each folder here is a
// package that runs one shard.
package features

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"pivi/test/luatest"
	"pivi/test/program"
)

// RunShard runs the calling folder's share. The folders set the number of shards, so no scenario is left out.
func RunShard(t *testing.T) {
	t.Helper()
	luatest.DependOn(t, "features", "fixtures", "plugin", "lua", "companion", "doc")
	here, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	tests, err := filepath.Glob("../*/shard_test.go")
	if err != nil {
		t.Fatal(err)
	}
	index := slices.Index(tests, filepath.Join("..", filepath.Base(here), "shard_test.go"))
	shard := fmt.Sprintf("%d/%d", index+1, len(tests))
	run := exec.CommandContext(t.Context(), program.Build(t, "pivi-e2e"), "--shard", shard, "--out", t.TempDir())
	run.Dir = "../../.."
	run.Stdout = t.Output()
	run.Stderr = run.Stdout
	if err := run.Run(); err != nil {
		t.Errorf("pivi-e2e --shard %s: %v", shard, err)
	}
}
