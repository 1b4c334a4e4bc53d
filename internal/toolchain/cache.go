package toolchain

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

const (
	// layout versions the arrangement of the cache folder.
	layout = "tools-v1"

	lockPollInterval   = 100 * time.Millisecond
	installerWaitDelay = 5 * time.Second
)

// Cache is the folder that holds installed tools.
//
// conda writes an environment's path into its binaries, so an install is never moved. It is built in a folder
// of its own, NAME@RANDOM, and published by renaming a link called NAME into place.
type Cache struct {
	dir      string
	progress io.Writer
	// lookOnly turns each install into errNotInstalled.
	lookOnly bool
	// installing keeps this process from waiting on its own file lock.
	installing sync.Mutex
}

// OpenCache returns $PIVI_E2E_CACHE, or pivi under the user's cache folder. progress may be nil.
func OpenCache(progress io.Writer) (*Cache, error) {
	if progress == nil {
		progress = io.Discard
	}
	dir, err := cacheFolder()
	if err == nil {
		err = os.MkdirAll(filepath.Join(dir, layout), 0o750)
	}
	if err != nil {
		return nil, fmt.Errorf("no cache folder: %w\nSet PIVI_E2E_CACHE to a folder that you can write to", err)
	}
	return &Cache{dir: dir, progress: progress}, nil
}

func cacheFolder() (string, error) {
	if dir := os.Getenv("PIVI_E2E_CACHE"); dir != "" {
		return filepath.Abs(dir)
	}
	base, err := os.UserCacheDir()
	return filepath.Join(base, "pivi"), err
}

// looking returns the same cache, which installs nothing.
func (c *Cache) looking() *Cache { return &Cache{dir: c.dir, lookOnly: true} }

func (c *Cache) holds(path string) bool {
	return strings.HasPrefix(path, c.dir+string(os.PathSeparator))
}

// recipe says how one entry of the cache is made.
type recipe struct {
	name  string
	title string
	// possible, if set, says why nothing can be built, before an install is announced.
	possible func() error
	build    func(dir string) error
	check    func(dir string) error
}

// ensure returns the folder of a working install, and builds it if there is none.
func (c *Cache) ensure(ctx context.Context, r recipe) (string, error) {
	link := filepath.Join(c.dir, layout, r.name)
	if r.check(link) == nil {
		return link, nil
	}
	if c.lookOnly {
		if r.possible != nil {
			return "", cmp.Or(r.possible(), errNotInstalled)
		}
		return "", errNotInstalled
	}
	c.installing.Lock()
	defer c.installing.Unlock()
	lock, err := c.lock(ctx)
	if err != nil {
		return "", err
	}
	defer lock.Close()
	if r.check(link) == nil {
		return link, nil
	}
	// A check that was cut short says nothing against the install.
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	return link, c.install(r, link)
}

// lock is one for the whole cache, because installs share their download folders.
func (c *Cache) lock(ctx context.Context) (*flock.Flock, error) {
	lock := flock.New(filepath.Join(c.dir, layout, "lock"))
	held, err := lock.TryLock()
	if err == nil && !held {
		fmt.Fprintf(c.progress, "Waiting for another install in %s\n", c.dir)
		_, err = lock.TryLockContext(ctx, lockPollInterval)
	}
	if err != nil {
		return nil, fmt.Errorf("locking %s: %w", lock.Path(), err)
	}
	return lock, nil
}

func (c *Cache) install(r recipe, link string) (err error) {
	if r.possible != nil {
		if err := r.possible(); err != nil {
			return err
		}
	}
	removeAttempts(link)
	attempt, err := os.MkdirTemp(filepath.Dir(link), r.name+"@")
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			removeAttempts(link)
		}
	}()

	fmt.Fprintf(c.progress, "Installing %s into %s\n", r.title, c.dir)
	// The folder does not exist yet, as conda demands.
	dir := filepath.Join(attempt, "files")
	if err := r.build(dir); err != nil {
		return err
	}
	if err := r.check(dir); err != nil {
		return fmt.Errorf("%s does not work once installed: %w", r.title, err)
	}
	pending := filepath.Join(attempt, "link")
	if err := os.Symlink(filepath.Join(filepath.Base(attempt), "files"), pending); err != nil {
		return err
	}
	return os.Rename(pending, link)
}

// removeAttempts deletes what interrupted or damaged installs left. One that cannot be deleted only costs disk space.
func removeAttempts(link string) {
	_ = os.RemoveAll(link)
	entries, _ := os.ReadDir(filepath.Dir(link))
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), filepath.Base(link)+"@") {
			_ = os.RemoveAll(filepath.Join(filepath.Dir(link), entry.Name()))
		}
	}
}

// runInstaller keeps a package manager's output to itself unless it fails.
func runInstaller(cmd *exec.Cmd) error {
	cmd.WaitDelay = installerWaitDelay
	if output, err := cmd.CombinedOutput(); err != nil {
		return failure(filepath.Base(cmd.Path), err, string(output))
	}
	return nil
}
