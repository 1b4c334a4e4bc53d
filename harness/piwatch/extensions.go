package piwatch

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"pivi/internal/files/paths"
	"pivi/internal/toolchain"
)

// Extensions are those that the scenario gives to Pi.
type Extensions struct {
	examples string
	// own are the harness's.
	own []string
	// folder is where Pi finds extensions by itself. It is empty if that is the user's real one, which is never written.
	folder string
	// installed has what is loaded in place of a package, or of a folder that lacks its dependencies.
	installed map[toolchain.Source]string

	mu sync.Mutex
	// flagged are named on Pi's command line.
	flagged []string
}

func newExtensions(config Config) (*Extensions, error) {
	own, err := installOwnExtensions(config.Tools.Cache)
	e := &Extensions{
		examples:  filepath.Join(config.Tools.PiPackage, "examples", "extensions"),
		own:       own,
		installed: config.Tools.Installed,
		flagged:   slices.Concat(own, config.Extensions),
	}
	if !config.UserConfig {
		e.folder = filepath.Join(config.Sandbox.AgentDir(), "extensions")
	}
	return e, err
}

func (e *Extensions) byFlag() []string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.flagged)
}

// Add installs an extension as the user's own, for every Pi that starts from now on.
func (e *Extensions) Add(path string) error {
	path, err := paths.Real(path)
	if err != nil {
		return err
	}
	path = cmp.Or(e.installed[toolchain.Source{Path: path}], path)
	// Pi finds only these kinds by itself.
	if kind := filepath.Ext(path); e.folder == "" || (kind != ".ts" && kind != ".js") {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.flagged = append(e.flagged, withIndex(path)...)
		return nil
	}
	if err := os.MkdirAll(e.folder, 0o700); err != nil {
		return err
	}
	// It is loaded from where it is, for the sake of its imports. Through a link, a write would reach it.
	quoted, _ := json.Marshal(path) // A string always encodes.
	for name := filepath.Base(path); ; name = "_" + name {
		if _, err := os.Lstat(filepath.Join(e.folder, name)); err != nil {
			return os.WriteFile(filepath.Join(e.folder, name), fmt.Appendf(nil, "export { default } from %s;\n", quoted), 0o644)
		}
	}
}

// AddPackage is Add for a package that was installed before the run.
func (e *Extensions) AddPackage(source toolchain.Source) error {
	if e.installed[source] == "" {
		return fmt.Errorf("the package %s was not installed before the run", source)
	}
	return e.Add(e.installed[source])
}

// AddExample is Add for an example in Pi's package, which is loaded from where it is installed.
func (e *Extensions) AddExample(name string) error {
	for _, file := range []string{name + ".ts", name} {
		if _, err := os.Stat(filepath.Join(e.examples, file)); err == nil && filepath.IsLocal(name) {
			return e.Add(filepath.Join(e.examples, file))
		}
	}
	return fmt.Errorf("there is no example extension %q: name one in %s", name, e.examples)
}

// withIndex also names the index of a folder with prompts, skills or themes and no manifest. Pi would load only those.
func withIndex(path string) []string {
	has := func(name string) bool {
		_, err := os.Stat(filepath.Join(path, name))
		return err == nil
	}
	indexes := slices.DeleteFunc([]string{"index.ts", "index.js"}, func(name string) bool { return !has(name) })
	if len(indexes) == 0 || has("package.json") || !slices.ContainsFunc([]string{"prompts", "skills", "themes"}, has) {
		return []string{path}
	}
	return []string{path, filepath.Join(path, indexes[0])}
}
