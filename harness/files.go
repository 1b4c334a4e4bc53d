package harness

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/otiai10/copy"
)

// Path resolves a name against the project, or against the sandbox's home if it starts with "~/".
// It refuses a name that leads out of the sandbox.
func (w *World) Path(name string) (string, error) {
	path := filepath.Join(w.Project(), name)
	if rest, inHome := strings.CutPrefix(name, "~/"); inHome {
		path = w.sandbox.path("home", rest)
	} else if filepath.IsAbs(name) {
		path = filepath.Clean(name)
	}
	if !strings.HasPrefix(path, w.Root()+string(filepath.Separator)) {
		return "", fmt.Errorf("%q is outside the sandbox: give a path relative to the project", name)
	}
	return path, nil
}

// WriteFile writes a file at Path(name), with any folders that it needs.
func (w *World) WriteFile(name string, content []byte) error {
	path, err := w.Path(name)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o644)
}

// ReadFile reads the file at Path(name).
func (w *World) ReadFile(name string) ([]byte, error) {
	path, err := w.Path(name)
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// CopyProject copies a folder's content into the project.
func (w *World) CopyProject(folder string) error {
	folder, err := filepath.EvalSymlinks(folder)
	if err != nil {
		return err
	}
	if _, err := os.ReadDir(folder); err != nil {
		return err
	}
	return copy.Copy(folder, w.Project(), copy.Options{PermissionControl: copy.AddPermission(0o200)})
}

// CopyTo copies the sandbox's files to a folder, for a look after the world is gone.
func (w *World) CopyTo(folder string) error {
	return copy.Copy(w.Root(), folder, copy.Options{
		Skip: func(info os.FileInfo, source, _ string) (bool, error) {
			special := info.Mode().Type()&^(fs.ModeDir|fs.ModeSymlink) != 0
			return special || source == w.sandbox.path("bin") || source == w.sandbox.path("tmp", "jiti"), nil
		},
	})
}

// Mask replaces the sandbox's random name with a fixed one of the same length.
func (w *World) Mask(text string) string {
	random := strings.TrimPrefix(filepath.Base(w.Root()), rootPrefix)
	return strings.ReplaceAll(text, random, strings.Repeat("X", len(random)))
}

// AddExtension installs an extension as the user's own, for every Pi that starts from now on.
func (w *World) AddExtension(path string) error {
	path, err := realPath(filepath.Abs(path))
	if err != nil {
		return err
	}
	// Pi finds only these kinds by itself, and the user's real agent folder is never written.
	if kind := filepath.Ext(path); w.config.UserConfig || (kind != ".ts" && kind != ".js") {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.extensions = append(w.extensions, path)
		return nil
	}
	dir := filepath.Join(w.AgentDir(), "extensions")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	for name := filepath.Base(path); ; name = "_" + name {
		if err := os.Symlink(path, filepath.Join(dir, name)); !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
}

// StoreSession copies a session file into SessionDir as a session of this project, and returns
// its new path. Only the folder in its header changes, so a damaged file stays damaged.
func (w *World) StoreSession(file string) (string, error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	var header struct {
		Cwd json.RawMessage `json:"cwd"`
	}
	first := bytes.TrimPrefix(content, []byte("\uFEFF"))
	if json.NewDecoder(bytes.NewReader(first)).Decode(&header) == nil && header.Cwd != nil {
		project, _ := json.Marshal(w.Project()) // A string always encodes.
		before, after, _ := bytes.Cut(content, []byte(`"cwd"`))
		content = fmt.Appendf(nil, `%s"cwd"%s`, before, bytes.Replace(after, header.Cwd, project, 1))
	}
	path := filepath.Join(w.SessionDir(), filepath.Base(file))
	return path, os.WriteFile(path, content, 0o644)
}

// SessionFiles lists the files in SessionDir and in Pi's default store.
func (w *World) SessionFiles() []string {
	var files []string
	for _, dir := range []string{w.SessionDir(), filepath.Join(w.AgentDir(), "sessions")} {
		_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				files = append(files, path)
			}
			return nil
		})
	}
	return files
}
