package imports

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

var repository = os.DirFS("../..")

// layers has the top-level folders, lowest first. "." is the package that embeds the plugin.
var layers = [][]string{
	{"internal", ".", "npm"},
	{"harness"},
	{"steps", "guards", "report", "replay", "trial"},
	{"cmd"},
	{"test", "tools"},
}

// lowHelpers import only internal/, so the tests in internal/ may use them.
var lowHelpers = []string{"test/luatest", "test/needs", "test/rapidseed"}

func layerOf(t *testing.T, folder string) int {
	t.Helper()
	top, _, _ := strings.Cut(folder, "/")
	layer := slices.IndexFunc(layers, func(folders []string) bool { return slices.Contains(folders, top) })
	if layer < 0 {
		t.Fatalf("%s is in no layer", folder)
	}
	return layer
}

// ownImports gives the folders of this module that each Go file imports, whatever its build tags.
func ownImports(t *testing.T) map[string][]string {
	t.Helper()
	imports := map[string][]string{}
	err := fs.WalkDir(repository, ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && file != "." && (entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case path.Ext(file) != ".go":
			return nil
		}
		source, err := fs.ReadFile(repository, file)
		if err != nil {
			return err
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), file, source, parser.ImportsOnly)
		for _, spec := range parsed.Imports {
			if folder, own := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`)+"/", "pivi/"); own {
				imports[file] = append(imports[file], path.Clean(folder))
			}
		}
		return err
	})
	if err != nil || len(imports) == 0 {
		t.Fatalf("read the imports of %d files: %v", len(imports), err)
	}
	return imports
}

func TestInternalHasAtMostTenFolders(t *testing.T) {
	folders, err := fs.Glob(repository, "internal/*")
	if err != nil || len(folders) == 0 || len(folders) > 10 {
		t.Errorf("internal/ has %d folders, want 1 to 10: %q, %v", len(folders), folders, err)
	}
}

func TestNoPackageImportsAHigherLayer(t *testing.T) {
	for file, imports := range ownImports(t) {
		for _, imported := range imports {
			if !strings.HasSuffix(file, "_test.go") && layerOf(t, imported) > layerOf(t, path.Dir(file)) {
				t.Errorf("%s imports %s, which is in a higher layer", file, imported)
			}
		}
	}
}

func TestTheTestsInInternalReachNothingAboveIt(t *testing.T) {
	for file, imports := range ownImports(t) {
		if !strings.HasPrefix(file, "internal/") && !slices.Contains(lowHelpers, path.Dir(file)) {
			continue
		}
		for _, imported := range imports {
			if layerOf(t, imported) > 0 && !slices.Contains(lowHelpers, imported) {
				t.Errorf("%s imports %s: a test that needs it belongs in test/", file, imported)
			}
		}
	}
}
