package feature

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pivi/internal/files/paths"
)

func isFeatureFile(name string) bool { return strings.EqualFold(filepath.Ext(name), ".feature") }

// featuresIn lists the feature files under a folder, in order of name. It follows links, to each folder once.
func featuresIn(folder string, visited map[string]bool) (files []string, err error) {
	identity, err := paths.Real(folder)
	if err != nil || visited[identity] {
		return nil, err
	}
	top := len(visited) == 0
	visited[identity] = true
	// A link back up would bring in all that lies beside the features.
	for above := identity; top && above != filepath.Dir(above); above = filepath.Dir(above) {
		visited[filepath.Dir(above)] = true
	}
	entries, err := os.ReadDir(folder)
	problems := []error{err}
	amongFeatures := top || slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return isFeatureFile(entry.Name()) })
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		info, err := os.Stat(path)
		switch {
		case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules":
		case err == nil && info.IsDir():
			below, err := featuresIn(path, visited)
			files = append(files, below...)
			problems = append(problems, err)
		case isFeatureFile(path):
			files = append(files, path)
		// An editor's backup may have gone since the listing.
		case err != nil && amongFeatures && entry.Type()&os.ModeSymlink != 0:
			problems = append(problems, fmt.Errorf("%s leads nowhere, and may stand for scenarios; mend or remove the link: %w", path, err))
		}
	}
	return files, errors.Join(problems...)
}
