package limits

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	mebibyte = 1 << 20
	// memoryCap is for RLIMIT_DATA, which counts what a process can write to, and not the addresses that it only reserves.
	// It is on the programs under test alone, so the race detector's own memory does not count.
	memoryCap = 640 * mebibyte
	// huge is more than any program under the cap can hold.
	huge = 1000 * mebibyte
)

// file is some text, then a hole up to size, and then some more text.
type file struct {
	start string
	size  int64
	end   string
}

func (f file) write(t *testing.T, path string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	check(t, err)
	defer out.Close()
	size := max(f.size, int64(len(f.start)))
	_, err = out.WriteString(f.start)
	check(t, err)
	check(t, out.Truncate(size))
	_, err = out.WriteAt([]byte(f.end), size)
	check(t, err)
}

func nested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantIn(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("want %q in:\n%.2000s", want, got)
	}
}
