package plugin

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pivi/test/luatest"
	"pivi/test/needs"
)

//go:embed testdata/pick_branch.lua
var pickBranchLua string

const storedHeader = `{"type":"session","version":3,"id":"tree","cwd":"/"}`

type treeEntry struct {
	Type   string `json:"type"`
	ID     string `json:"id"`
	Parent any    `json:"parentId"`
}

// drawTree gives a forest in any file order, so that a parent may come after its child.
func drawTree(t *rapid.T) []treeEntry {
	entries := make([]treeEntry, rapid.IntRange(1, 25).Draw(t, "size"))
	for index := range entries {
		kind := rapid.SampledFrom([]string{"custom", "label", "session_info", "weather"}).Draw(t, "type")
		entries[index] = treeEntry{Type: kind, ID: fmt.Sprint("e", index)}
		if parent := index - rapid.IntRange(1, index+1).Draw(t, "distance"); parent >= 0 {
			entries[index].Parent = entries[parent].ID
		}
	}
	if rapid.Bool().Draw(t, "shuffled") {
		return rapid.Permutation(entries).Draw(t, "order")
	}
	return entries
}

// writeTree saves the entries among lines that Pi skips.
func writeTree(t *rapid.T, path string, entries []treeEntry) {
	lines := []string{storedHeader}
	for _, entry := range entries {
		line, err := json.Marshal(entry)
		if err != nil {
			t.Fatal(err)
		}
		noise := rapid.SliceOfN(rapid.SampledFrom([]string{"", " ", "null", `{"type":"message","id":"cut`}), 0, 1)
		lines = append(append(lines, string(line)), noise.Draw(t, "noise")...)
	}
	ending := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "ending")
	if err := os.WriteFile(path, []byte(strings.Join(lines, ending)), 0o600); err != nil {
		t.Fatal(err)
	}
}

// startPiBranches returns a function that asks one long-lived Node for Pi's own choice.
func startPiBranches(t *testing.T, home string) func(t *rapid.T, path, leaf string) []string {
	t.Helper()
	tools := needs.Pi(t)
	luatest.DependOn(t, "test/plugin/testdata")
	node := exec.CommandContext(t.Context(), tools.Node, "testdata/pi_branch.mjs", tools.PiPackage)
	node.Env = []string{"HOME=" + home}
	node.Stderr = os.Stderr
	stdin, err := node.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	stdout, err := node.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := node.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = node.Wait() }) // The test's context has killed it.
	answers := json.NewDecoder(stdout)
	return func(t *rapid.T, path, leaf string) (ids []string) {
		if err := json.NewEncoder(stdin).Encode(map[string]string{"path": path, "leaf": leaf}); err != nil {
			t.Fatal(err)
		}
		if err := answers.Decode(&ids); err != nil {
			t.Fatal(err)
		}
		return ids
	}
}

func TestBranchSelectionAgreesWithPi(t *testing.T) {
	nvim := luatest.Start(t)
	path := filepath.Join(nvim.Home, "tree.jsonl")
	piBranch := startPiBranches(t, nvim.Home)
	rapid.Check(t, func(t *rapid.T) {
		entries := drawTree(t)
		leaf := ""
		if rapid.Bool().Draw(t, "moved") {
			leaf = rapid.SampledFrom(entries).Draw(t, "leaf").ID
		}
		writeTree(t, path, entries)
		var picked struct {
			IDs     []string
			Problem string
		}
		nvim.Exec(t, &picked, pickBranchLua, path, leaf)
		if want := piBranch(t, path, leaf); picked.Problem != "" || !slices.Equal(picked.IDs, want) {
			t.Fatalf("picked %v (%s); Pi picks %v", picked.IDs, picked.Problem, want)
		}
	})
}
