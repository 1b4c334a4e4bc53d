package record

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pivi/internal/feature"
	"pivi/internal/files/bounded"
)

const (
	maxSourceMiB = 8
	maxWalked    = 5000
)

// Extension is one that the feature loads.
type Extension struct {
	step string
	// words are the names in quotes in its source, and a few marks. Without running it, nothing else can be known.
	words map[string]bool
}

var sourceWord = regexp.MustCompile("[\"'`]([\\w.:-]+)[\"'`]|\\b(ui\\.)(?:confirm|select|input|editor|custom)\\b|\\b(terminate:)")

// These are among the words of an extension that opens a dialog, and of one whose tool may end a run.
const (
	dialogWord    = "ui."
	terminateWord = "terminate:"
)

// Package is an extension whose source is not looked at: a package of npm's, or a tarball.
func Package(name string) Extension {
	return Extension{step: "Pi has the package " + feature.Quote(name)}
}

// Source is the extension at path, which the feature calls name.
func Source(name, path string) (Extension, error) {
	extension := Extension{step: "Pi has the extension " + feature.Quote(name), words: map[string]bool{}}
	walked := 0
	return extension, filepath.WalkDir(path, func(file string, entry fs.DirEntry, err error) error {
		if walked++; err != nil || walked > maxWalked {
			return cmp.Or(err, fs.SkipAll)
		}
		name := entry.Name()
		if entry.IsDir() && file != path && slices.Contains([]string{"node_modules", ".git", "test", "tests", "__tests__", "features"}, name) {
			return fs.SkipDir
		}
		isCode := slices.Contains([]string{".ts", ".js", ".mts", ".mjs", ".cts", ".cjs"}, filepath.Ext(name))
		if !entry.Type().IsRegular() || !isCode || strings.Contains(name, ".test.") || strings.Contains(name, ".spec.") {
			return nil
		}
		source, err := bounded.ReadFile(file, maxSourceMiB)
		for _, match := range sourceWord.FindAllSubmatch(source, -1) {
			extension.words[string(slices.Concat(match[1:]...))] = true
		}
		return err
	})
}

// mentions reports whether the source of an extension has the word.
func (o *Options) mentions(word string) bool {
	return slices.ContainsFunc(o.Extensions, func(e Extension) bool { return e.words[word] })
}
