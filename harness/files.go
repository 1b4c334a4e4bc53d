package harness

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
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
	if path, err = landing(path); err != nil {
		return err
	}
	if !within(w.Root(), path) {
		return fmt.Errorf("a link leads %q outside the sandbox, to %s", name, path)
	}
	if path == w.settings[0].Path {
		return w.SetSettings(string(content))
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
		w.extensions = append(w.extensions, withIndex(path)...)
		return nil
	}
	dir := filepath.Join(w.AgentDir(), "extensions")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	// It is loaded from where it is, for the sake of its imports. Through a link, a write would reach it.
	quoted, _ := json.Marshal(path) // A string always encodes.
	for name := filepath.Base(path); ; name = "_" + name {
		if _, err := os.Lstat(filepath.Join(dir, name)); err != nil {
			return os.WriteFile(filepath.Join(dir, name), fmt.Appendf(nil, "export { default } from %s;\n", quoted), 0o644)
		}
	}
}

// withIndex also names the index of a folder with prompts, skills or themes and no manifest. Pi would load only those.
func withIndex(path string) []string {
	has := func(name string) bool {
		_, err := os.Stat(filepath.Join(path, name))
		return err == nil
	}
	indexes := slices.DeleteFunc([]string{"index.ts", "index.js"}, func(name string) bool { return !has(name) })
	if len(indexes) == 0 || has("package.json") || !slices.ContainsFunc([]string{"prompts", "skills", "themes"}, has) {
		return []string{path}
	}
	return []string{path, filepath.Join(path, indexes[0])}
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
	return path, errors.Join(os.MkdirAll(w.SessionDir(), 0o700), os.WriteFile(path, content, 0o644))
}

// SessionFiles lists the files in Pi's default store, and those elsewhere in which a Pi has kept its session.
func (w *World) SessionFiles() []string {
	var files []string
	_ = filepath.WalkDir(filepath.Dir(w.SessionDir()), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, path)
		}
		return nil
	})
	for _, session := range w.witness.sightings("session") {
		if _, err := os.Stat(session.Name); err == nil && !slices.Contains(files, session.Name) {
			files = append(files, session.Name)
		}
	}
	return files
}
