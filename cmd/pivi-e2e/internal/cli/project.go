package cli

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pivi/cmd/pivi-e2e/internal/check"
)

// pluginFolders make a folder a Neovim plugin.
var pluginFolders = []string{"plugin", "lua", "autoload", "ftplugin"}

// project is what the current folder holds that can be tested.
type project struct {
	IsPlugin bool
	// PluginFile is one of the plugin's scripts, if it has any.
	PluginFile string
	Extensions []string
	// IsPackage means that Pi is better given the folder, which may bring dependencies, skills and templates.
	IsPackage bool
}

var (
	defaultExport = regexp.MustCompile(`\bexport\s+default\b|\bexport\s*\{[^}]*\bdefault\b|\bmodule\.exports\s*=`)
	usesPi        = regexp.MustCompile(`pi-coding-agent|\bExtensionAPI\b|\bpi\.(on|register\w+)\(`)
)

func surveyProject() project {
	found := project{IsPlugin: slices.ContainsFunc(pluginFolders, isFolder)}
	found.Extensions, found.IsPackage = findExtensions(".")
	for _, folder := range pluginFolders {
		_ = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, _ error) error {
			if found.PluginFile == "" && plainScript.MatchString(path) {
				found.PluginFile = path
			}
			return nil
		})
	}
	return found
}

// plainScript admits only names that need no quoting, in Lua or as a pattern.
var plainScript = regexp.MustCompile(`^[\w./-]+\.(lua|vim)$`)

// findExtensions looks where package.json says, and then in the usual places. Its paths are from the folder.
func findExtensions(folder string) (_ []string, isPackage bool) {
	manifest, _ := check.ReadManifest(folder) // A broken one names nothing.
	files := os.DirFS(folder)
	for _, places := range [][]string{manifest.Pi.Extensions, {"index.[tj]s"}, {"src/index.[tj]s"}, {"extensions", ".pi/extensions"}, {"*.[tj]s", "src/*.[tj]s"}} {
		var found []string
		for _, place := range places {
			for _, pattern := range []string{"", "*.[tj]s", "*/index.[tj]s"} {
				paths, _ := fs.Glob(files, filepath.Join(place, pattern)) // So does a broken pattern.
				if index := slices.IndexFunc(paths, func(path string) bool {
					return strings.TrimSuffix(path, filepath.Ext(path)) == filepath.Join(place, "index")
				}); index >= 0 {
					found = append(found, paths[index])
					break
				}
				found = append(found, paths...)
			}
		}
		declared := len(places) > 0 && slices.Equal(places, manifest.Pi.Extensions)
		found = slices.DeleteFunc(found, func(path string) bool {
			source, err := fs.ReadFile(files, path)
			return err != nil || !defaultExport.Match(source) || !declared && !usesPi.Match(source)
		})
		if len(found) > 0 {
			return found, declared || len(manifest.Dependencies) > 0 && foundByPi(folder, found[0])
		}
	}
	return nil, false
}

// foundByPi reports whether Pi loads an extension when it is given the folder, and no manifest names any.
func foundByPi(folder, extension string) bool {
	has := func(name string) bool { return isFolder(filepath.Join(folder, name)) }
	if slices.ContainsFunc([]string{"extensions", "skills", "prompts", "themes"}, has) {
		return strings.HasPrefix(extension, "extensions/")
	}
	return strings.HasPrefix(extension, "index.")
}

func (p project) String() string {
	var kinds []string
	if p.IsPlugin {
		kinds = append(kinds, "a Neovim plugin")
	}
	if len(p.Extensions) > 0 {
		kinds = append(kinds, "a Pi extension ("+strings.Join(p.Extensions, ", ")+")")
	}
	if len(kinds) == 0 {
		return "neither a Neovim plugin nor a Pi extension"
	}
	return strings.Join(kinds, " and ")
}
