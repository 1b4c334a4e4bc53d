package check

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"pivi/internal/feature"
	"pivi/internal/files/paths"
	"pivi/internal/toolchain"
)

// loads gives the steps that load the extension.
func (c *Check) loads(folder string) (steps []string, err error) {
	for _, source := range c.Sources {
		if source.Name != "" {
			steps = append(steps, "Pi has the package "+feature.Quote(source.String()))
			continue
		}
		path, err := pathInStep(folder, source.Path)
		if err != nil {
			return nil, err
		}
		phrase := "Pi has the extension "
		if toolchain.IsTarball(path) {
			phrase = "Pi has the package "
		}
		steps = append(steps, phrase+feature.Quote(path))
	}
	return steps, nil
}

// pathInStep prefers a path from the current folder, which still holds in a copy of the feature. A step looks beside its
// feature first, and there "." and ".." are something else.
func pathInStep(folder, path string) (string, error) {
	current, err := paths.Real(".")
	if err != nil {
		return "", err
	}
	relative, err := filepath.Rel(current, path)
	if err != nil || !filepath.IsLocal(relative) {
		return path, nil //nolint:nilerr // The absolute path holds anywhere.
	}
	if !exists(filepath.Join(folder, relative)) {
		return relative, nil
	}
	resolved, err := paths.Real(folder)
	if fromFeature, _ := filepath.Rel(resolved, path); err == nil && filepath.Join(current, folder) == resolved {
		return fromFeature, nil
	}
	return path, err
}

var notInName = regexp.MustCompile(`[^a-z0-9_]+`)

// write returns the scenarios of the files, in the drafts' order.
func (c *Check) write(folder string, drafts []draft) ([]*feature.Scenario, error) {
	loads, err := c.loads(folder)
	if err != nil {
		return nil, err
	}
	c.drafts = map[string]draft{}
	var files []string
	for _, d := range drafts {
		name := fmt.Sprintf("%.60s-%s", strings.Trim(notInName.ReplaceAllString(strings.ToLower(d.file), "-"), "-"), d.place)
		path := filepath.Join(folder, name+".feature")
		for n := 2; exists(path); n++ {
			path = filepath.Join(folder, fmt.Sprintf("%s-%d.feature", name, n))
		}
		if err := os.WriteFile(path, []byte(d.text(loads)), 0o644); err != nil {
			return nil, err
		}
		c.drafts[path] = d
		files = append(files, path)
	}
	suite, err := feature.Load(files)
	if err != nil {
		return nil, err
	}
	return suite.Scenarios, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// clearFolder leaves any file that no check has written.
func (c *Check) clearFolder() error {
	entries, err := os.ReadDir(c.Folder)
	for _, entry := range entries {
		path := filepath.Join(c.Folder, entry.Name())
		if content, unreadable := os.ReadFile(path); unreadable == nil && bytes.HasPrefix(content, []byte(mark)) {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return err
}
