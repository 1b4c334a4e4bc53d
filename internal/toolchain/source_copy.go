package toolchain

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	"github.com/otiai10/copy"

	"pivi/internal/files/paths"
)

// What a folder may hold whose dependencies are not installed.
const (
	maxCopiedFiles = 20_000
	maxCopiedMiB   = 256
)

var notCopied = []string{"node_modules", ".git", ".pivi-e2e"}

// copyOf copies a folder's sources into the cache. Node looks for packages beside a file's real path, so links would not do.
func (in *Installer) copyOf(folder string) (string, error) {
	place, err := in.claimPlace(folder)
	if err != nil {
		return "", err
	}
	copied, err := surround(place, projectOf(folder), folder)
	if err != nil {
		return "", err
	}
	var files, size int64
	return copied, copy.Copy(folder, copied, copy.Options{
		// A copy that could not be written to could not be removed.
		PermissionControl: copy.AddPermission(0o200),
		Skip: func(info os.FileInfo, source, _ string) (bool, error) {
			special := info.Mode().Type()&^(fs.ModeDir|fs.ModeSymlink) != 0
			if special || slices.Contains(notCopied, info.Name()) || source == in.cache.dir {
				return true, nil
			}
			files++
			size += info.Size()
			if files > maxCopiedFiles || size > maxCopiedMiB<<20 {
				return true, fmt.Errorf("it has over %d files or %d MiB, too much to copy; run `npm install` there", maxCopiedFiles, maxCopiedMiB)
			}
			return false, nil
		},
	})
}

// claimPlace returns an empty folder that no other run is using. It is the same from run to run, so that
// copies do not pile up, and Pi's compiled files serve again.
func (in *Installer) claimPlace(folder string) (string, error) {
	parent := filepath.Join(in.cache.dir, "sources")
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return "", err
	}
	parent, err := filepath.EvalSymlinks(parent)
	for slot := 0; err == nil; slot++ {
		place := filepath.Join(parent, fmt.Sprintf("%.6x-%d", sha256.Sum256([]byte(folder)), slot))
		lock := flock.New(place + ".lock")
		var held bool
		if held, err = lock.TryLock(); held {
			in.locks = append(in.locks, lock)
			return place, os.RemoveAll(place)
		}
	}
	return "", err
}

// projectOf is the repository that a folder is in, or else the current folder if it is in that, or else the folder itself.
func projectOf(folder string) string {
	for dir := folder; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	if current, err := paths.Real("."); err == nil && strings.HasPrefix(folder, current+string(filepath.Separator)) {
		return current
	}
	return folder
}

// surround returns where below place the copy of folder goes. Links stand for all else that lies on the way down
// from top, so that an import of "../common.ts" still works.
func surround(place, top, folder string) (string, error) {
	if folder == top {
		return filepath.Join(place, filepath.Base(folder)), nil
	}
	parent := filepath.Dir(folder)
	above, err := surround(place, top, parent)
	if err != nil {
		return "", err
	}
	entries, err := os.ReadDir(parent)
	err = errors.Join(err, os.MkdirAll(above, 0o750))
	for _, entry := range entries {
		if entry.Name() != filepath.Base(folder) {
			err = errors.Join(err, os.Symlink(filepath.Join(parent, entry.Name()), filepath.Join(above, entry.Name())))
		}
	}
	return filepath.Join(above, filepath.Base(folder)), err
}
