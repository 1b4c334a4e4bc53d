// Package program builds this repository's commands for the tests that run them.
package program

import (
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"testing"

	"pivi/test/luatest"
)

// Build compiles cmd/NAME and returns the binary's path. It has the race detector if the test does,
// unless the flags of go build say otherwise.
func Build(t *testing.T, name string, flags ...string) string {
	t.Helper()
	luatest.DependOn(t, "cmd", "guards", "harness", "internal", "replay", "report", "steps", "trial")
	path := filepath.Join(t.TempDir(), name)
	args := []string{"build", "-o", path}
	if HasRaceDetector() {
		args = append(args, "-race")
	}
	args = slices.Concat(args, flags, []string{"pivi/cmd/" + name})
	if output, err := exec.CommandContext(t.Context(), "go", args...).CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, output)
	}
	return path
}

// HasRaceDetector reports whether the running test was built with -race.
func HasRaceDetector() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}
