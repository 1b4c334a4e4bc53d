package plugin

import (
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
)

const storedHeader = `{"type":"session","version":3,"id":"tree","cwd":"/"}`

type treeEntry struct {
	Type   string `json:"type"`
	ID     any    `json:"id"`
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

// pickBranch returns the branch's ids, oldest first, or the problem. An empty leaf is the file's last entry.
func pickBranch(t *rapid.T, nvim *luatest.Nvim, path, leaf string) (ids []string, problem string) {
	var picked struct {
		IDs     []string `msgpack:"ids"`
		Problem string   `msgpack:"problem"`
	}
	nvim.Exec(t, &picked, `
		local path, leaf = ...
		local file, ids, problem = assert(require("pivi.session.stored.file").open(path)), {}, nil
		local function emit(entry) table.insert(ids, 1, entry.id) end
		local branch = require("pivi.session.stored.branch").new(file.header.version, emit, leaf ~= "" and leaf or nil)
		for entry in file.previous_entry, file do
			problem = problem or entry and branch:take(entry) or nil
		end
		file:close()
		return { ids = ids, problem = problem or branch:finish() }`, path, leaf)
	return picked.IDs, picked.Problem
}

// startPiBranches returns a function that asks one long-lived Node for Pi's own choice.
func startPiBranches(t *testing.T, home string) func(t *rapid.T, path, leaf string) []string {
	t.Helper()
	tools := luatest.Tools(t)
	luatest.DependOn(t, "test/plugin/testdata")
	node := exec.CommandContext(t.Context(), tools.Node, "testdata/pi_branch.mjs", tools.PiPackage)
	node.Env, node.Stderr = []string{"HOME=" + home}, os.Stderr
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
	path, piBranch := filepath.Join(nvim.Home, "tree.jsonl"), startPiBranches(t, nvim.Home)
	rapid.Check(t, func(t *rapid.T) {
		entries, leaf := drawTree(t), ""
		if rapid.Bool().Draw(t, "moved") {
			leaf = fmt.Sprint(rapid.SampledFrom(entries).Draw(t, "leaf").ID)
		}
		writeTree(t, path, entries)
		ids, problem := pickBranch(t, nvim, path, leaf)
		if want := piBranch(t, path, leaf); problem != "" || !slices.Equal(ids, want) {
			t.Fatalf("picked %v (%s); Pi picks %v", ids, problem, want)
		}
	})
}

func TestABrokenTreeIsRefusedWithTheEntryNamed(t *testing.T) {
	nvim := luatest.Start(t)
	path := filepath.Join(nvim.Home, "tree.jsonl")
	rapid.Check(t, func(t *rapid.T) {
		entries := drawTree(t)
		writeTree(t, path, entries)
		branch, _ := pickBranch(t, nvim, path, "")
		depth := rapid.IntRange(0, len(branch)-1).Draw(t, "depth")
		victim := slices.IndexFunc(entries, func(entry treeEntry) bool { return entry.ID == branch[depth] })
		var leaf, want string
		switch rapid.SampledFrom([]string{"leaf", "parent", "cycle", "repeat", "invalid"}).Draw(t, "fault") {
		case "leaf":
			leaf, want = "lost", `the leaf "lost" is missing`
		case "parent":
			entries[victim].Parent = "lost"
			want = fmt.Sprintf(`the parent "lost" of the entry %q is missing`, branch[depth])
		case "cycle":
			descendant := rapid.SampledFrom(branch[depth:]).Draw(t, "descendant")
			entries[victim].Parent, want = descendant, fmt.Sprintf(`the entry %q is its own ancestor`, descendant)
		case "repeat":
			twin := rapid.SampledFrom(entries).Draw(t, "twin")
			entries = slices.Insert(entries, rapid.IntRange(0, len(entries)).Draw(t, "place"), twin)
			want = fmt.Sprintf(`the id %q is used twice`, twin.ID)
		default:
			entries[victim].ID = rapid.SampledFrom([]any{nil, "", 7, false, []int{1}}).Draw(t, "id")
			if want = "the last entry has "; victim < len(entries)-1 {
				want = fmt.Sprintf("the entry before %q has ", entries[victim+1].ID)
			}
		}
		writeTree(t, path, entries)
		if _, problem := pickBranch(t, nvim, path, leaf); !strings.HasPrefix(problem, want) {
			t.Fatalf("the problem is %q, want %q", problem, want)
		}
	})
}

func TestLinesComeBackwardsAtAnyBlockBoundary(t *testing.T) {
	nvim := luatest.Start(t)
	path := filepath.Join(nvim.Home, "lines.jsonl")
	rapid.Check(t, func(t *rapid.T) {
		content := storedHeader + "\n" + rapid.StringOf(rapid.SampledFrom([]rune("ab\n\n\r\x00é\u2028🚀"))).Draw(t, "content")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		var lines []string
		nvim.Exec(t, &lines, `
			local files, path, block = require("pivi.session.stored.file"), ...
			files.BLOCK_BYTES = block
			local file, lines = assert(files.open(path)), {}
			for line in file.previous_line, file do table.insert(lines, 1, line) end
			file:close()
			return lines`, path, rapid.IntRange(1, len(content)+1).Draw(t, "block"))
		if want := strings.Split(content, "\n"); !slices.Equal(lines, want) {
			t.Fatalf("read %q, want %q", lines, want)
		}
	})
}
