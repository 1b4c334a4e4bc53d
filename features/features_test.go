// The features have a package of their own, and so the whole of go test's time limit for one package.
package features_test

import (
	"testing"

	"pivi/internal/e2ecli"
	"pivi/internal/luatest"
)

// TestFeatures runs every feature of this repository, as `go run ./cmd/pivi-e2e` does.
func TestFeatures(t *testing.T) {
	luatest.DependOn(t, "features", "fixtures", "plugin", "lua", "companion", "doc")
	t.Chdir("..")
	if code := e2ecli.Main([]string{"--out", t.TempDir()}, t.Output(), t.Output()); code != 0 {
		t.Errorf("pivi-e2e exited with %d", code)
	}
}
