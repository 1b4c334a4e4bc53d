// Package features runs this repository's features under go test.
//
// go test gives a package ten minutes, which the whole suite nearly fills on two cores. So each folder here is a
// package that runs one shard.
package features

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pivi/internal/e2ecli"
	"pivi/test/luatest"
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
	t.Chdir("../../..")
	if code := e2ecli.Main([]string{"--shard", shard, "--out", t.TempDir()}, t.Output(), t.Output()); code != 0 {
		t.Errorf("pivi-e2e --shard %s exited with %d", shard, code)
	}
}
