package watch

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"pivi/internal/files/bounded"
	"pivi/internal/files/paths"
)

const maxScriptMiB = 16

var (
	script = regexp.MustCompile(`\.[cm]?[jt]sx?$`)
	// A match in a comment costs only a needless rerun.
	relativeImport = regexp.MustCompile(`\b(?:from|import|require|URL)\s*\(?\s*["'\x60](\.\.?(?:/[^"'\x60\n]*)?)["'\x60]`)
	endings        = []string{"", ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".json", "/index.ts", "/index.js"}
)

func specifiers(source []byte) (found []string) {
	for _, match := range relativeImport.FindAllSubmatch(source, -1) {
		found = append(found, string(match[1]))
	}
	return found
}

// imports gives the files that a script may mean by its relative imports, and watches where a missing one would be.
func (l *Look) imports(file string) (found []string) {
	file, err := paths.Real(file)
	if err != nil || !script.MatchString(file) {
		return nil
	}
	source, _ := bounded.ReadFile(file, maxScriptMiB) // A larger one is a bundle.
	for _, specifier := range specifiers(source) {
		named := filepath.Join(filepath.Dir(file), specifier)
		l.listen(filepath.Dir(named))
		// TypeScript is imported by the name that it would have once compiled.
		ending := filepath.Ext(named)
		candidates := []string{strings.TrimSuffix(named, ending) + strings.Replace(ending, "js", "ts", 1)}
		for _, ending := range endings {
			candidates = append(candidates, named+ending)
		}
		for _, candidate := range candidates {
			if info, err := os.Stat(candidate); err == nil && info.IsDir() {
				l.listen(candidate)
			} else if err == nil {
				found = append(found, candidate)
			}
		}
	}
	return found
}
