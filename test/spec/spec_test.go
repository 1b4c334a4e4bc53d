// Package spec runs the plugin's Lua unit tests, which are the *_spec.lua files in the folders below.
package spec

import (
	"flag"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"pivi/test/luatest"
)

var (
	seed = flag.Int("spec.seed", 1, "the seed of the inputs that a property gets")
	runs = flag.Int("spec.runs", 200, "how many inputs a property gets")

	update = flag.Bool("spec.update", false, "rewrite the text that a spec generates")
)

func TestSpecs(t *testing.T) {
	luatest.DependOn(t, "test/spec", "doc", "docs")
	for _, file := range findSpecs(t) {
		t.Run(strings.TrimSuffix(file, "_spec.lua"), func(t *testing.T) {
			t.Parallel()
			for index, name := range load(t, luatest.Start(t), file) {
				t.Run(name, func(t *testing.T) {
					if problem := run(t, file, index); problem != "" {
						t.Error(problem)
					}
				})
			}
		})
	}
}

func findSpecs(t *testing.T) (files []string) {
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		switch {
		case path == "support" || path == "testdata":
			return filepath.SkipDir
		case strings.HasSuffix(path, "_spec.lua"):
			files = append(files, path)
		case strings.HasSuffix(path, ".lua"):
			t.Errorf("%s would never run: name it *_spec.lua, or move it to support/", path)
		}
		return err
	})
	if err != nil || len(files) == 0 {
		t.Fatalf("found %d spec files: %v", len(files), err)
	}
	return files
}

// load returns the names of a file's tests.
func load(t luatest.T, nvim *luatest.Nvim, file string) (names []string) {
	t.Helper()
	nvim.Exec(t, nil, `package.path = vim.env.PIVI_REPOSITORY .. "/test/spec/?.lua;" .. package.path`)
	nvim.Exec(t, &names, `return require("support.spec").load(...)`, "test/spec/"+file)
	return names
}

// run gives the test a new editor, so that it does the same alone as among the others.
func run(t *testing.T, file string, index int) (problem string) {
	t.Helper()
	nvim := luatest.Start(t)
	load(t, nvim, file)
	nvim.Exec(t, nil, `require("support.spec").start(...)`, index+1, map[string]any{"seed": *seed, "runs": *runs, "update": *update})
	var outcome struct {
		Ended   bool   `json:"ended"`
		Problem string `json:"problem"`
	}
	for !outcome.Ended {
		nvim.Exec(t, &outcome, `return require("support.spec").resume()`)
	}
	return outcome.Problem
}
