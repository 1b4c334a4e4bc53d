package watch

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pivi/internal/files/paths"
	"pivi/internal/toolchain"
)

const (
	maxEntries = 50_000
	// A larger file is known by its size and time.
	maxHashed = 1 << 20
)

// Files has a digest of each file's content, by its absolute path.
type Files map[string][sha256.Size]byte

// changedFrom lists the files that differ, have come or have gone.
func (f Files) changedFrom(before Files) (changed []string) {
	all := maps.Clone(f)
	maps.Copy(all, before)
	for path := range all {
		if f[path] != before[path] {
			changed = append(changed, path)
		}
	}
	return changed
}

// Look reads inputs as they are now. It watches each folder before it reads there, so no later save is missed.
type Look struct {
	watcher *Watcher
	// featureFolders are not part of the code that they lie in.
	featureFolders map[string]bool
	data, code     map[string]Files
	entries        int
	// Err is the first reason why something is not being watched.
	Err error
}

// Look starts one.
func (w *Watcher) Look() *Look {
	return &Look{watcher: w, featureFolders: map[string]bool{}, data: map[string]Files{}, code: map[string]Files{}}
}

func absolute(path string) string {
	full, _ := filepath.Abs(path) // Without a current folder, nothing is found there anyway.
	return full
}

// Features watches a feature file or a folder of them.
func (l *Look) Features(path string) {
	path = absolute(path)
	for folder := path; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if filepath.Base(folder) == "features" {
			l.featureFolders[folder] = true
			break
		}
	}
	l.walk(path, isHidden, func(string, fs.FileInfo) {})
}

func isHidden(path string) bool { return strings.HasPrefix(filepath.Base(path), ".") }

// Data reads files and folders, with all that is in them.
func (l *Look) Data(roots ...string) Files {
	return gather(l.data, roots, func(root string) Files { return l.read(root, func(string) bool { return false }) })
}

// Code reads files and folders of code, with what they import or depend on by a path.
func (l *Look) Code(roots ...string) Files {
	return gather(l.code, roots, func(root string) Files {
		files := Files{}
		seen := map[string]bool{}
		for pending := []string{root}; len(pending) > 0; pending = pending[1:] {
			if seen[pending[0]] {
				continue
			}
			seen[pending[0]] = true
			found := l.read(pending[0], l.isNoCode)
			maps.Copy(files, found)
			for file := range found {
				seen[file] = true
				pending = append(pending, l.imports(file)...)
			}
			pending = append(pending, toolchain.LocalDependencies(pending[0])...)
		}
		return files
	})
}

func (l *Look) isNoCode(path string) bool {
	return l.featureFolders[path] || slices.Contains([]string{".feature", ".snap", ".log"}, strings.ToLower(filepath.Ext(path))) ||
		isHidden(path) && filepath.Base(path) != ".pi"
}

// gather reads each root once in a Look, however many scenarios name it.
func gather(known map[string]Files, roots []string, read func(root string) Files) Files {
	all := Files{}
	for _, root := range roots {
		root = absolute(root)
		if known[root] == nil {
			known[root] = read(root)
		}
		maps.Copy(all, known[root])
	}
	return all
}

func (l *Look) read(root string, skip func(path string) bool) Files {
	files := Files{}
	l.walk(root, skip, func(path string, info fs.FileInfo) {
		content := fmt.Append(nil, info.Size(), info.ModTime())
		if info.Size() <= maxHashed {
			content, _ = os.ReadFile(path) // The scenario reports a file that cannot be read.
		}
		files[path] = sha256.Sum256(content)
	})
	return files
}

func (l *Look) listen(folder string) { l.Err = cmp.Or(l.Err, l.watcher.listen(folder)) }

// walk visits the regular files at and below root. It follows links, to each folder once.
func (l *Look) walk(root string, skip func(path string) bool, visit func(path string, info fs.FileInfo)) {
	entered := map[string]bool{}
	var descend func(path string)
	descend = func(path string) {
		if l.entries++; l.entries > maxEntries {
			l.Err = cmp.Or(l.Err, fmt.Errorf("%s brings the files to watch to over %d; name a smaller folder", root, maxEntries))
			return
		}
		target, err := paths.Real(path)
		if err != nil {
			return
		}
		if target != path {
			l.listen(filepath.Dir(target))
		}
		switch info, err := os.Stat(path); {
		case err != nil:
		case info.Mode().IsRegular():
			visit(path, info)
		case info.IsDir() && !entered[target]:
			entered[target] = true
			l.listen(path)
			entries, _ := os.ReadDir(path)
			for _, entry := range entries {
				if below := filepath.Join(path, entry.Name()); !skip(below) && !l.watcher.ignores(below) {
					descend(below)
				}
			}
		}
	}
	l.listen(filepath.Dir(root))
	descend(root)
}
