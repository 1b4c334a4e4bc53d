package toolchain

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
)

// sample is an install that, like conda's, works only at the path where it was built.
type sample struct {
	cache  *Cache
	builds atomic.Int32
}

func newSample(t *testing.T) *sample {
	t.Helper()
	t.Setenv("PIVI_E2E_CACHE", t.TempDir())
	cache, err := OpenCache(nil)
	if err != nil {
		t.Fatal(err)
	}
	return &sample{cache: cache}
}

func (s *sample) recipe() recipe {
	return recipe{
		name: "sample",
		build: func(dir string) error {
			s.builds.Add(1)
			return errors.Join(os.Mkdir(dir, 0o700), os.Symlink(dir, filepath.Join(dir, "prefix")))
		},
		check: func(dir string) error {
			_, err := os.Stat(filepath.Join(dir, "prefix"))
			return err
		},
	}
}

func (s *sample) ensure(t *testing.T) string {
	t.Helper()
	dir, err := s.cache.ensure(t.Context(), s.recipe())
	if err = errors.Join(err, s.recipe().check(dir)); err != nil {
		t.Error(err)
	}
	return dir
}

func (s *sample) want(t *testing.T, builds int32, folders int) {
	t.Helper()
	found, _ := filepath.Glob(filepath.Join(s.cache.dir, layout, "sample@*"))
	if s.builds.Load() != builds || len(found) != folders {
		t.Errorf("%d builds left %q, want %d builds and %d folders", s.builds.Load(), found, builds, folders)
	}
}

func TestManyCallersShareOneInstall(t *testing.T) {
	s := newSample(t)
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() { s.ensure(t) })
	}
	callers.Wait()
	s.want(t, 1, 1)
}

func TestFailedInstallIsNotPublished(t *testing.T) {
	s := newSample(t)
	failing := s.recipe()
	failing.build = func(dir string) error { return errors.Join(s.recipe().build(dir), errors.New("disk full")) }
	_, err := s.cache.ensure(t.Context(), failing)
	wantError(t, err, "disk full")
	s.want(t, 1, 0)

	s.ensure(t)
	s.want(t, 2, 1)
}

func TestKilledInstallIsClearedAway(t *testing.T) {
	s := newSample(t)
	if err := os.MkdirAll(filepath.Join(s.cache.dir, layout, "sample@123", "files", "prefix"), 0o700); err != nil {
		t.Fatal(err)
	}
	s.ensure(t)
	s.want(t, 1, 1)
}

func TestDamagedInstallIsReplaced(t *testing.T) {
	s := newSample(t)
	if err := os.Remove(filepath.Join(s.ensure(t), "prefix")); err != nil {
		t.Fatal(err)
	}
	s.ensure(t)
	s.want(t, 2, 1)
}

func TestInterruptedCheckKeepsTheInstall(t *testing.T) {
	s := newSample(t)
	s.ensure(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	interrupted := s.recipe()
	interrupted.check = func(string) error { return ctx.Err() }
	if _, err := s.cache.ensure(ctx, interrupted); !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v", err)
	}
	s.want(t, 1, 1)
}

type writerFunc func()

func (f writerFunc) Write(p []byte) (int, error) {
	f()
	return len(p), nil
}

func TestWaitForTheLockIsAnnouncedAndCanBeCancelled(t *testing.T) {
	s := newSample(t)
	lock, err := s.cache.lock(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer lock.Close()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s.cache.progress = writerFunc(cancel)
	if _, err := s.cache.ensure(ctx, s.recipe()); !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v", err)
	}
	s.want(t, 0, 0)
}
