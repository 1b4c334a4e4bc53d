package docs

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	repository = os.DirFS("../..")

	codeBlock   = regexp.MustCompile("(?ms)^```.*?^```$")
	codeSpan    = regexp.MustCompile("`([^`]+)`")
	link        = regexp.MustCompile(`\]\(([^)]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.+)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
	// A relative path has a slash after its first name. A lone name could be any folder's, or a stored file's.
	relativePath = regexp.MustCompile(`^[\w.-]+/[\w./*-]*$`)
)

// prose is a page without its code blocks.
func prose(t *testing.T, page string) string {
	t.Helper()
	content, err := fs.ReadFile(repository, page)
	if err != nil {
		t.Fatal(err)
	}
	return codeBlock.ReplaceAllString(string(content), "")
}

// captures gives the first group of each match.
func captures(pattern *regexp.Regexp, text string) (found []string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

// sources lists the repository's own files and folders.
func sources(t *testing.T) (paths []string) {
	t.Helper()
	err := fs.WalkDir(repository, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		hidden := strings.HasPrefix(entry.Name(), ".") && file != "." && file != ".ci"
		if entry.IsDir() && (hidden || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		paths = append(paths, file)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

func pages(t *testing.T) []string {
	t.Helper()
	found := slices.DeleteFunc(sources(t), func(file string) bool {
		return path.Ext(file) != ".md" || strings.Contains(file, "/testdata/")
	})
	if !slices.Contains(found, "docs/architecture.md") {
		t.Fatalf("found only these pages: %v", found)
	}
	return found
}

// hasAnchor spells each heading as GitHub does.
func hasAnchor(t *testing.T, page, anchor string) bool {
	t.Helper()
	return slices.ContainsFunc(captures(heading, prose(t, page)), func(title string) bool {
		return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title), ""), " ", "-") == anchor
	})
}

func TestEveryRelativeLinkResolves(t *testing.T) {
	for _, page := range pages(t) {
		for _, target := range captures(link, codeSpan.ReplaceAllString(prose(t, page), "")) {
			if strings.Contains(target, "://") {
				continue
			}
			name, anchor, _ := strings.Cut(target, "#")
			file := page
			if name != "" {
				file = path.Join(path.Dir(page), name)
			}
			if _, err := fs.Stat(repository, file); err != nil {
				t.Errorf("%s links to %s: %v", page, target, err)
			} else if anchor != "" && !hasAnchor(t, file, anchor) {
				t.Errorf("%s links to %s, which is no heading", page, target)
			}
		}
	}
}

// A page may leave out a path's first folders, such as lua/pivi, where its context gives them.
func TestEveryPathOnTheMaintainersPagesExists(t *testing.T) {
	all := sources(t)
	for _, page := range pages(t) {
		if page != "docs/architecture.md" && path.Dir(page) != "docs/dev" {
			continue
		}
		for _, span := range captures(codeSpan, prose(t, page)) {
			if !relativePath.MatchString(span) {
				continue
			}
			if !slices.ContainsFunc(all, func(file string) bool { return endsIn(file, path.Clean(span)) }) {
				t.Errorf("%s names %s, which does not exist", page, span)
			}
		}
	}
}

func endsIn(file, pattern string) bool {
	names := strings.Split(file, "/")
	first := max(0, len(names)-1-strings.Count(pattern, "/"))
	matches, _ := path.Match(pattern, path.Join(names[first:]...))
	return matches
}
