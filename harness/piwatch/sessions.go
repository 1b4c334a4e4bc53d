package piwatch

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// StoreSession copies a session file into SessionDir as a session of this project, and returns
// its new path. Only the folder in its header changes, so a damaged file stays damaged.
func (w *Watcher) StoreSession(file string) (string, error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	var header struct {
		Cwd json.RawMessage `json:"cwd"`
	}
	first := bytes.TrimPrefix(content, []byte("\uFEFF"))
	if json.NewDecoder(bytes.NewReader(first)).Decode(&header) == nil && header.Cwd != nil {
		project, _ := json.Marshal(w.config.Sandbox.Project()) // A string always encodes.
		before, after, _ := bytes.Cut(content, []byte(`"cwd"`))
		content = fmt.Appendf(nil, `%s"cwd"%s`, before, bytes.Replace(after, header.Cwd, project, 1))
	}
	path := filepath.Join(w.config.Sandbox.SessionDir(), filepath.Base(file))
	return path, errors.Join(os.MkdirAll(w.config.Sandbox.SessionDir(), 0o700), os.WriteFile(path, content, 0o644))
}

// SessionOf is the file of a Pi's last session, which need not have been stored. It is empty if there is none.
func (w *Watcher) SessionOf(pid int) string {
	session, _ := w.log.last(pid, "session")
	return session.Name
}

// ResumeArguments make a new Pi go on in the last session of an earlier one.
func (w *Watcher) ResumeArguments(pid int) []string {
	if file := w.SessionOf(pid); file != "" {
		return []string{"--session", file}
	}
	return nil
}

// SessionFiles lists the files in Pi's default store, and those elsewhere in which a Pi has kept its session.
func (w *Watcher) SessionFiles() []string {
	var files []string
	_ = filepath.WalkDir(filepath.Dir(w.config.Sandbox.SessionDir()), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, path)
		}
		return nil
	})
	for _, session := range w.log.entries("session") {
		if _, err := os.Stat(session.Name); err == nil && !slices.Contains(files, session.Name) {
			files = append(files, session.Name)
		}
	}
	return files
}
