package sandbox

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/otiai10/copy"
)

// Path resolves a name against the project, or against the sandbox's home if it starts with "~/".
// It refuses a name that leads out of the sandbox.
func (s *Sandbox) Path(name string) (string, error) {
	path := filepath.Join(s.Project(), name)
	if rest, inHome := strings.CutPrefix(name, "~/"); inHome {
		path = s.Join("home", rest)
	} else if filepath.IsAbs(name) {
		path = filepath.Clean(name)
	}
	if !strings.HasPrefix(path, s.Root()+string(filepath.Separator)) {
		return "", fmt.Errorf("%q is outside the sandbox: give a path relative to the project", name)
	}
	return path, nil
}

// WriteFile writes a file at Path(name), with any folders that it needs.
func (s *Sandbox) WriteFile(name string, content []byte) error {
	path, err := s.Path(name)
	if err != nil {
		return err
	}
	if path, err = writeTarget(path); err != nil {
		return err
	}
	if !within(s.Root(), path) {
		return fmt.Errorf("a link leads %q outside the sandbox, to %s", name, path)
	}
	if path == s.Settings.own().Path {
		return s.Settings.Set(string(content))
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o644)
}

// ReadFile reads the file at Path(name).
func (s *Sandbox) ReadFile(name string) ([]byte, error) {
	path, err := s.Path(name)
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// CopyTo copies the sandbox's files to a folder, for a look after the sandbox is gone.
func (s *Sandbox) CopyTo(folder string) error {
	return copy.Copy(s.Root(), folder, copy.Options{
		Skip: func(info os.FileInfo, source, _ string) (bool, error) {
			special := info.Mode().Type()&^(fs.ModeDir|fs.ModeSymlink) != 0
			return special || source == s.Join("bin") || source == s.Join("tmp", "jiti"), nil
		},
	})
}

// Mask replaces the sandbox's random name with a fixed one of the same length.
func (s *Sandbox) Mask(text string) string {
	random := strings.TrimPrefix(filepath.Base(s.Root()), rootPrefix)
	return strings.ReplaceAll(text, random, strings.Repeat("X", len(random)))
}
