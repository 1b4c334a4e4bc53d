package toolchain

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Store writes an embedded file into a folder of the cache, and returns its path, which depends on the content.
func Store(cache, folder, name string, content []byte) (string, error) {
	dir, err := StoreAll(cache, folder, map[string][]byte{name: content})
	return filepath.Join(dir, name), err
}

// StoreAll is Store for files that must lie side by side. It returns their folder.
func StoreAll(cache, folder string, files map[string][]byte) (dir string, err error) {
	names := slices.Sorted(maps.Keys(files))
	digest := sha256.New()
	for _, name := range names {
		digest.Write(files[name])
	}
	dir = filepath.Join(cache, folder, fmt.Sprintf("%.6x", digest.Sum(nil)))
	for _, name := range names {
		err = errors.Join(err, writeOnce(dir, name, files[name]))
	}
	return dir, err
}

func writeOnce(dir, name string, content []byte) error {
	path := filepath.Join(dir, name)
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(dir, "draft")
	if err != nil {
		return err
	}
	_, err = draft.Write(content)
	if err = errors.Join(err, draft.Close()); err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return os.Rename(draft.Name(), path)
}
