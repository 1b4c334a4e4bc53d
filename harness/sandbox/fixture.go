package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"pivi/internal/files/paths"

	"github.com/otiai10/copy"
)

// What a fixture's links may bring in from elsewhere.
const (
	maxLinkedFiles = 100_000
	maxLinkedBytes = 1 << 30
)

// within reports whether path is folder, or lies below it.
func within(folder, path string) bool {
	rest, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(rest)
}

// writeTarget is where a write to an absolute path would go, also if the file or a link's target is still to be made.
func writeTarget(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return resolved, err
	}
	folder, err := writeTarget(filepath.Dir(path))
	if err != nil {
		return "", err
	}
	path = filepath.Join(folder, filepath.Base(path))
	target, err := os.Readlink(path)
	if err != nil {
		return path, nil //nolint:nilerr // It is no link.
	}
	if !filepath.IsAbs(target) {
		target = folder + string(filepath.Separator) + target
	}
	return writeTarget(target)
}

// fixtureCopy brings a folder into the sandbox, with all that its links lead to.
type fixtureCopy struct {
	sandbox *Sandbox
	// copies has the place in the sandbox of each real path that has been copied.
	copies       map[string]string
	files, bytes int64
}

// CopyProject copies a folder's content into the project. Links stay links, but lead to copies.
func (s *Sandbox) CopyProject(folder string) error {
	folder, err := paths.Real(folder)
	if err != nil {
		return err
	}
	if _, err := os.ReadDir(folder); err != nil {
		return err
	}
	return (&fixtureCopy{sandbox: s, copies: map[string]string{}}).copy(folder, s.Project())
}

func (c *fixtureCopy) copy(source, destination string) error {
	linked := len(c.copies) > 0
	c.copies[source] = destination
	var links [][2]string
	err := copy.Copy(source, destination, copy.Options{
		PermissionControl: copy.AddPermission(0o200),
		Skip: func(info os.FileInfo, from, to string) (bool, error) {
			if linked {
				c.files++
				c.bytes += info.Size()
				if c.files > maxLinkedFiles || c.bytes > maxLinkedBytes {
					return false, fmt.Errorf("the fixture's links lead to more than %d files or 1 GiB, at %s", maxLinkedFiles, source)
				}
			}
			if info.Mode().Type() == fs.ModeSymlink {
				links = append(links, [2]string{from, to})
				return true, nil
			}
			return false, refuseOuterRepository(source, from, info)
		},
	})
	for _, link := range links {
		if err == nil {
			err = c.relink(link[0], link[1])
		}
	}
	return err
}

// refuseOuterRepository finds the .git file of a worktree or a submodule, through which git would write to the real repository.
func refuseOuterRepository(source, path string, info os.FileInfo) error {
	if info.Name() != ".git" || !info.Mode().IsRegular() {
		return nil
	}
	content, err := os.ReadFile(path)
	target, points := strings.CutPrefix(strings.TrimSpace(string(content)), "gitdir: ")
	if points && (filepath.IsAbs(target) || !within(source, filepath.Join(filepath.Dir(path), target))) {
		return fmt.Errorf("%s leads git out of the sandbox, to %s: use a clone as the fixture, or remove that file", path, target)
	}
	return err
}

func (c *fixtureCopy) relink(link, place string) error {
	target, err := writeTarget(link)
	if err != nil {
		return fmt.Errorf("follow the link %s: %w", link, err)
	}
	destination, err := c.copyOf(target)
	if err != nil {
		return fmt.Errorf("copy what the link %s leads to: %w", link, err)
	}
	// A link to another link stays as it was written, if that means the same in the copy.
	written, _ := os.Readlink(link) // It has just been followed.
	if !filepath.IsLocal(written) || strings.Contains(written, "..") {
		written, _ = filepath.Rel(filepath.Dir(place), destination) // Both are absolute.
	}
	_ = os.Remove(place) // An earlier fixture may have left it.
	return os.Symlink(written, place)
}

func (c *fixtureCopy) copyOf(target string) (string, error) {
	for folder := target; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if destination, copied := c.copies[folder]; copied {
			return destination + strings.TrimPrefix(target, folder), nil
		}
	}
	destination := c.sandbox.Join("linked", target)
	info, err := os.Stat(target)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if _, err := os.Stat(filepath.Dir(target)); err != nil {
			return destination, nil //nolint:nilerr // It leads nowhere in the copy either.
		}
		return destination, os.MkdirAll(filepath.Dir(destination), 0o755)
	case err != nil:
		return "", err
	case target == os.DevNull:
		return target, nil
	case within(target, c.sandbox.Root()) || (!info.IsDir() && !info.Mode().IsRegular()):
		return "", fmt.Errorf("%s cannot be copied into the sandbox: remove the link", target)
	}
	return destination, c.copy(target, destination)
}
