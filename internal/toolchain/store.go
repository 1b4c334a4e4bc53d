package toolchain

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Store writes an embedded file into a folder of the cache, and returns its path, which depends on the content.
func Store(cache, folder, name string, content []byte) (string, error) {
	dir := filepath.Join(cache, folder, fmt.Sprintf("%.6x", sha256.Sum256(content)))
	path := filepath.Join(dir, name)
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	draft, err := os.CreateTemp(dir, "draft")
	if err != nil {
		return "", err
	}
	_, err = draft.Write(content)
	if err = errors.Join(err, draft.Close()); err != nil {
		return "", errors.Join(err, os.Remove(draft.Name()))
	}
	return path, os.Rename(draft.Name(), path)
}
