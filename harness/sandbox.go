package harness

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

	"pivi/internal/proc/procs"
	"pivi/internal/toolchain"
)

const (
	rootPrefix   = "pivi-e2e-"
	markVariable = "PIVI_E2E_SANDBOX"
	agentDir     = "home/.pi/agent"
	// A socket's path holds about 104 bytes, and plugins put theirs deep under the root.
	maxBaseLength = 32
	// Extensions inside sandboxes have a new path each time, so their compiled copies pile up.
	compiledLifetime = 7 * 24 * time.Hour
)

var rootName = regexp.MustCompile("^" + rootPrefix + "[0-9a-f]{8}$")

// sandbox is a temporary root. Its owner holds a lock on it for as long as it lives.
type sandbox struct {
	root string
	lock *flock.Flock
}

func mark(root string) string { return markVariable + "=" + root }

func realPath(path string, err error) (string, error) {
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// base is the folder that holds the roots: the temporary folder if it is short and plain enough.
func base() (string, error) {
	dir, err := realPath(filepath.Abs(os.TempDir()))
	if err == nil && len(dir) <= maxBaseLength && !strings.ContainsAny(dir, " \t\n:,") {
		return dir, nil
	}
	return filepath.EvalSymlinks("/tmp")
}

// claim locks a root. It returns nil if the root has a live owner or is gone.
func claim(root string) (*sandbox, error) {
	lock := flock.New(root, flock.SetFlag(os.O_RDONLY))
	locked, err := lock.TryLock()
	if err == nil && locked {
		if _, err = os.Stat(root); err == nil {
			return &sandbox{root: root, lock: lock}, nil
		}
	}
	_ = lock.Close()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return nil, err
}

func newSandbox() (*sandbox, error) {
	dir, err := base()
	if err != nil {
		return nil, err
	}
	for {
		var name [4]byte
		_, _ = rand.Read(name[:]) // It cannot fail.
		root := filepath.Join(dir, fmt.Sprintf("%s%x", rootPrefix, name))
		if err := os.Mkdir(root, 0o700); err != nil {
			return nil, err
		}
		// Another run's sweep can take the folder before it is locked.
		if box, err := claim(root); box != nil || err != nil {
			return box, err
		}
	}
}

func (s *sandbox) path(parts ...string) string {
	return filepath.Join(append([]string{s.root}, parts...)...)
}

func compiledExtensions(tools toolchain.Tools) string { return filepath.Join(tools.Cache, "jiti") }

func (s *sandbox) furnish(tools toolchain.Tools) error {
	errs := []error{os.MkdirAll(compiledExtensions(tools), 0o700)}
	for _, dir := range []string{"project", agentDir, "tmp", "run", "bin"} {
		errs = append(errs, os.MkdirAll(s.path(dir), 0o700))
	}
	for link, target := range map[string]string{
		"bin/nvim": tools.Nvim,
		// So "../agent" leads there from the project, in a step and in a shell alike.
		"agent":  agentDir,
		"bin/rg": tools.Ripgrep,
		// Pi's TypeScript loader keeps what it compiled in $TMPDIR/jiti.
		"tmp/jiti": compiledExtensions(tools),
	} {
		errs = append(errs, os.Symlink(target, s.path(link)))
	}
	return errors.Join(append(errs, s.installNode(tools.Node))...)
}

func (s *sandbox) remove() error {
	defer func() { _ = s.lock.Close() }()
	if os.RemoveAll(s.root) == nil {
		return nil
	}
	// A scenario may have made folders read-only.
	_ = filepath.WalkDir(s.root, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(s.root)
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
		if box, _ := claim(filepath.Join(dir, entry.Name())); box != nil {
			bounded, cancel := context.WithTimeout(ctx, DefaultTimeout)
			errs = append(errs, procs.Family{Mark: mark(box.root)}.Kill(bounded), box.remove())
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
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > compiledLifetime {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
