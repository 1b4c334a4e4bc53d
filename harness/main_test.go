package harness_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"pivi/guards"
	"pivi/harness"
	"pivi/test/worldtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func testdata(name string) string {
	path, _ := filepath.Abs(filepath.Join("testdata", name))
	return path
}

// cleanWorld has the test client as its plugin, and must end with no violation.
func cleanWorld(t *testing.T, config harness.Config) *worldtest.World {
	t.Helper()
	config.Plugins = []string{testdata("client")}
	w := worldtest.New(t, config)
	t.Cleanup(func() {
		if violations := guards.Check(w.End()); len(violations) > 0 {
			t.Errorf("violations: %q", violations)
		}
	})
	return w
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func fails(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error; expected one with %q", parts)
	}
	contains(t, err.Error(), parts...)
}
