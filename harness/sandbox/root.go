package sandbox

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"pivi/internal/files/paths"
	"pivi/internal/proc/procs"
	"pivi/internal/toolchain"
)

const (
	rootPrefix   = "pivi-e2e-"
	markVariable = "PIVI_E2E_SANDBOX"
	// A socket's path holds about 104 bytes, and plugins put theirs deep under the root.
	maxBaseLength = 32
	// Extensions inside sandboxes have a new path each time, so their compiled copies pile up.
	compiledLifetime = 7 * 24 * time.Hour
	// A look at all of those can take as long as a third of a scenario.
	pruneInterval = 24 * time.Hour
)

var rootName = regexp.MustCompile("^" + rootPrefix + "[0-9a-f]{8}$")

// root is a sandbox's temporary folder. Its owner holds a lock on it for as long as it lives.
type root struct {
	path string
	lock *flock.Flock
}

func mark(root string) string { return markVariable + "=" + root }

// base is the folder that holds the roots: the temporary folder if it is short and plain enough.
func base() (string, error) {
	dir, err := paths.Real(os.TempDir())
	if err == nil && len(dir) <= maxBaseLength && !strings.ContainsAny(dir, " \t\n:,") {
		return dir, nil
	}
	return filepath.EvalSymlinks("/tmp")
}

// claim locks a root. It returns nil if the root has a live owner or is gone.
func claim(path string) (*root, error) {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	locked, err := lock.TryLock()
	if err == nil && locked {
		if _, err = os.Stat(path); err == nil {
			return &root{path: path, lock: lock}, nil
		}
	}
	_ = lock.Close()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return nil, err
}

func newRoot() (*root, error) {
	dir, err := base()
	if err != nil {
		return nil, err
	}
	for {
		var name [4]byte
		_, _ = rand.Read(name[:]) // It cannot fail.
		path := filepath.Join(dir, fmt.Sprintf("%s%x", rootPrefix, name))
		if err := os.Mkdir(path, 0o700); err != nil {
			return nil, err
		}
		// Another run's sweep can take the folder before it is locked.
		if claimed, err := claim(path); claimed != nil || err != nil {
			return claimed, err
		}
	}
}

func compiledExtensions(tools toolchain.Tools) string { return filepath.Join(tools.Cache, "jiti") }

func (r *root) remove() error {
	defer func() { _ = r.lock.Close() }()
	if os.RemoveAll(r.path) == nil {
		return nil
	}
	// A scenario may have made folders read-only.
	_ = filepath.WalkDir(r.path, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(r.path)
}

// Sweep removes the sandboxes of runs that were killed, and ends what still runs in them. It
// never touches the sandbox of a live run. Call it once, before a run's first world.
func Sweep(ctx context.Context, tools toolchain.Tools) error {
	pruneCompiled(compiledExtensions(tools))
	dir, err := base()
	if err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	errs := []error{err}
	for _, entry := range entries {
		if !entry.IsDir() || !rootName.MatchString(entry.Name()) || !ownedByUser(entry) {
			continue
		}
		if claimed, _ := claim(filepath.Join(dir, entry.Name())); claimed != nil {
			bounded, cancel := context.WithTimeout(ctx, killTimeout)
			errs = append(errs, procs.Family{Mark: mark(claimed.path)}.Kill(bounded), claimed.remove())
			cancel()
		}
	}
	return errors.Join(errs...)
}

func ownedByUser(entry fs.DirEntry) bool {
	info, err := entry.Info()
	if err != nil {
		return false
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Getuid()
}

func pruneCompiled(dir string) {
	pruned := filepath.Join(dir, "pruned")
	if info, err := os.Stat(pruned); err == nil && time.Since(info.ModTime()).Abs() < pruneInterval {
		return
	}
	_ = os.WriteFile(pruned, nil, 0o600)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > compiledLifetime {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
