package journal

import (
	"io/fs"
	"os"
	"strings"
	"testing"
)

func TestAStickyFolderGuardsOnlyItsOwner(t *testing.T) {
	dir := t.TempDir()
	if err := os.Chmod(dir, fs.ModeSticky|0o777); err != nil {
		t.Fatal(err)
	}
	user := os.Geteuid()
	// One of root's guards everyone.
	if user == 0 {
		user = 12345
		if err := os.Chown(dir, user, -1); err != nil {
			t.Fatal(err)
		}
	}
	if err := checkGuarded(dir, user); err != nil {
		t.Errorf("its owner was refused: %v", err)
	}
	if err := checkGuarded(dir, user+1); err == nil || !strings.Contains(err.Error(), "belongs to another user") {
		t.Errorf("another user got %v", err)
	}
}
