package toolchain

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// shortLifeFlags keep V8 from collecting garbage and optimising code while Pi loads, which pays off only in a long life.
var shortLifeFlags = []string{
	"--initial-old-space-size=128", "--no-parallel-scavenge",
	"--invocation-count-for-maglev=5000", "--invocation-count-for-turbofan=30000",
}

// quickStartFlags makes the pinned Node cheaper to start. conda-forge builds it without the start-up snapshot
// that Node's own releases have, so one is made here, of an empty script. If that fails, Node starts as it is.
func (c *Cache) quickStartFlags(ctx context.Context, node string) []string {
	flags := func(dir string) []string {
		return slices.Concat(shortLifeFlags, []string{"--snapshot-blob=" + filepath.Join(dir, "snapshot")})
	}
	// NODE_OPTIONS could load the user's code into the snapshot.
	runNode := func(arguments ...string) error {
		_, err := probe(ctx, []string{"NODE_OPTIONS="}, append([]string{node}, arguments...)...)
		return err
	}
	dir, err := c.ensure(ctx, recipe{
		// A snapshot fits one build of Node, and its compiled code one set of flags.
		name:  fmt.Sprintf("node-snapshot-%.6x", sha256.Sum256(fmt.Append(nil, node, shortLifeFlags))),
		title: "a start-up snapshot for Node",
		build: func(dir string) error {
			script := filepath.Join(dir, "empty.cjs")
			if err := writeOnce(dir, filepath.Base(script), nil); err != nil {
				return err
			}
			if err := runNode(append(flags(dir), "--build-snapshot", script)...); err != nil {
				return err
			}
			return runNode(append(flags(dir), script)...)
		},
		check: func(dir string) error {
			_, err := os.Stat(filepath.Join(dir, "snapshot"))
			return err
		},
	})
	if err != nil {
		return nil
	}
	return flags(dir)
}
