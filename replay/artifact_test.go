package replay_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"pivi/replay"
)

// savedFiles returns the content of each file of a folder.
func savedFiles(t *testing.T, dir string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			t.Fatal(err)
		}
		files[entry.Name()] = string(content)
	}
	return files
}

func TestBundleIsSixCleanFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	dir, err := replay.SaveBundle("", replay.Recording{
		Frames: []replay.Frame{
			{Label: "start", Columns: 9, Rows: 9, Lines: []string{"first"}},
			{Label: "next\u009b2J", Columns: 4, Rows: 2, Renders: 3, Lines: []string{"\x1b[1mabove", "\x1b[31mred\x1b[2J 日本", "a\n<\x1b]0;x\a"}},
		},
		ModelCalls: []replay.ModelCall{{Prompt: "p\a", Model: "m", Text: "a\nb\x7f"}},
	})
	if err != nil || dir != filepath.Join("outputs", "replay-0001") {
		t.Fatal(dir, err)
	}
	files := savedFiles(t, dir)
	for name, content := range files {
		if content != replay.Clean(content) {
			t.Errorf("%s is not clean: %q", name, content)
		}
	}
	for name, want := range map[string]string{
		"replay.txt": "first\n\n--- frame 1: next (4x2) ---\nabove\nred 日本\n",
		"replay.ans": "\x1b[31mred 日本",
		"final.svg":  `fill="#d94848">red</text>`,
	} {
		if !strings.Contains(files[name], want) {
			t.Errorf("%s lacks %q: %q", name, want, files[name])
		}
	}
	if len(files) != 6 || files["final.txt"] != "red\na<\n" || files["final.ans"] != "\x1b[31mred \x1b[0m\na<\n" {
		t.Errorf("got %q", files)
	}
	var got, want any
	_ = json.Unmarshal([]byte(files["metadata.json"]), &got)
	if err := json.Unmarshal([]byte(`{"format": 1, "columns": 4, "rows": 2, "frames": [
		{"label": "start", "columns": 9, "rows": 9, "renders": 0}, {"label": "next", "columns": 4, "rows": 2, "renders": 3}],
		"model_calls": [{"prompt": "p", "model": "m", "text": "a\nb"}]}`), &want); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestSnapshotIsOneFileOfTheLastRows(t *testing.T) {
	frame := replay.Frame{Columns: 3, Rows: 2, Lines: []string{"\x1b[4mgone\x1b[m\x1b[1m", "ab日\x1b[3m", "cdef"}}
	for format, want := range map[string]string{
		"ans": "\x1b[1mab\x1b[3m\ncde\x1b[0m\n",
		"svg": `font-weight="bold" font-style="italic">cde</text>`,
	} {
		path, err := replay.SaveSnapshot(t.TempDir(), frame, format)
		if err != nil {
			t.Fatal(err)
		}
		files := savedFiles(t, filepath.Dir(path))
		got := files["final."+format]
		if len(files) != 1 || filepath.Base(path) != "final."+format || !strings.Contains(got, want) || strings.Contains(got, "gone") {
			t.Errorf("%s: %s is one of %q", format, path, files)
		}
	}
}

func TestSaveTakesTheNextNumber(t *testing.T) {
	for want, present := range map[string][]string{
		"replay-0001":  {"replay-20260101", "replay-1767225600", "replay-2026-01-01T10-00", "replay-77", "replay-0009.old", ".replay-0009.tmp"},
		"replay-0008":  {"replay-0002", "replay-0007"},
		"replay-10000": {"replay-9999"},
		"replay-10001": {"replay-9999", "replay-10000"},
	} {
		root := t.TempDir()
		for _, name := range present {
			if err := os.Mkdir(filepath.Join(root, name), 0o700); err != nil {
				t.Fatal(err)
			}
		}
		if path, err := replay.SaveSnapshot(root, replay.TextFrame("x"), ""); path != filepath.Join(root, want, "final.svg") {
			t.Errorf("after %q: got %s, %v; want %s", present, path, err, want)
		}
	}
}

func TestRefusedSaveLeavesNothing(t *testing.T) {
	root := t.TempDir()
	frame := replay.TextFrame("x")
	taken := filepath.Join(root, "replay-9999999")
	if err := os.WriteFile(taken, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	failure := func(_ string, err error) error { return err }
	for want, err := range map[string]error{
		"no frame":           failure(replay.SaveBundle(root, replay.Recording{})),
		"use svg or ans":     failure(replay.SaveSnapshot(root, frame, "png")),
		"0 columns":          failure(replay.SaveSnapshot(root, replay.Frame{Rows: 1}, "svg")),
		"to 2000000 cells":   failure(replay.SaveSnapshot(root, replay.Frame{Columns: 2001, Rows: 1000}, "svg")),
		"cannot save in":     failure(replay.SaveSnapshot(taken, frame, "svg")),
		"the highest number": failure(replay.SaveSnapshot(root, frame, "svg")),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if files := savedFiles(t, root); len(files) != 1 {
		t.Errorf("left %q", files)
	}
}
