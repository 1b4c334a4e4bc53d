package main

import (
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestAPluginIsNamedAfterItsFirstFolder(t *testing.T) {
	dependency := t.TempDir()
	p, err := parsePlugin("adapters/pi.lua=adapters," + dependency)
	own := must(filepath.Abs("adapters"))
	if err != nil || p.name != "adapters" || p.adapter != filepath.Join(own, "pi.lua") || !slices.Equal(p.folders, []string{own, dependency}) {
		t.Errorf("got %+v, %v", p, err)
	}
}

func TestAPluginNeedsAnAdapterAndFoldersThatExist(t *testing.T) {
	for _, value := range []string{"", "adapters/pi.lua", "adapters/pi.lua=", "=.", "absent.lua=.", "adapters/pi.lua=.,absent"} {
		if _, err := parsePlugin(value); err == nil {
			t.Errorf("%q was accepted", value)
		}
	}
}

func TestPluginsGetATableOfTheirOwn(t *testing.T) {
	var out strings.Builder
	results := &table{out: &out}
	results.row("First", "ms", 1, 4, 1)
	results.print([]string{"Plugin"}, cell(1, 4, "ms"))
	results.print([]string{"Plugin"}, cell(math.Inf(1), 4, "ms"))
	want := "| First | 1 ms | 4 ms | 0.25 | 1 |\n\n| Plugin |\n| --- |\n| 1 ms (0.25) |\n| not done in 120 s |\n"
	if !strings.HasSuffix(out.String(), want) {
		t.Errorf("got\n%s\nwant it to end in\n%s", &out, want)
	}
}
