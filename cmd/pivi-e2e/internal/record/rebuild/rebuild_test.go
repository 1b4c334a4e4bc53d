package rebuild

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"pivi/test/rapidseed"
)

func TestMain(m *testing.M) { rapidseed.Main(m) }

func read(offset int, result string) *Call {
	return &Call{Tool: "read", Path: "a", Offset: offset, Result: result}
}

func edit(oldText, newText, diff string) *Call {
	return &Call{Tool: "edit", Path: "a", Edits: []Edit{{oldText, newText}}, Diff: diff}
}

func write(path, content string) *Call { return &Call{Tool: "write", Path: path, Content: content} }

// played gives each call a turn of its own, and returns the files and the places of the calls that cannot run.
func played(calls ...*Call) (files []File, refused []int) {
	var turns []*Turn
	for _, call := range calls {
		turns = append(turns, &Turn{Calls: []*Call{call}})
	}
	Files(turns)
	for i, turn := range turns {
		if files = append(files, turn.Before...); !calls[i].Repeats {
			refused = append(refused, i)
		}
	}
	return files, refused
}

func TestFilesAreAsTheCallsMetThem(t *testing.T) {
	whole := func(content string) []File { return []File{{Path: "a", Content: content}} }
	part := func(content string) []File { return []File{{Path: "a", Content: content, Partial: true}} }
	for name, c := range map[string]struct {
		calls   []*Call
		files   []File
		refused []int
	}{
		"empty":              {calls: []*Call{read(0, "")}, files: whole("")},
		"as Windows saves":   {calls: []*Call{read(0, "\uFEFFa\r\nb"), edit("a\nb", "c\nd", ""), read(0, "\uFEFFc\r\nd")}, files: whole("\uFEFFa\r\nb")},
		"a window":           {calls: []*Call{read(3, "c\n\n[2 more lines in file. Use offset=4 to continue.]")}, files: part("\n\nc\n\n")},
		"an older notice":    {calls: []*Call{read(0, "a\n\n... (2 more lines not shown. Use offset=2 to continue reading)")}, files: part("a\n\n")},
		"in two reads":       {calls: []*Call{read(0, "a\n\n[Showing lines 1-1 of 3 (50.0KB limit). Use offset=2 to continue.]"), read(2, "b\n")}, files: whole("a\nb\n")},
		"only written":       {calls: []*Call{write("a", "x\n"), edit("x", "y", ""), read(0, "y\n")}},
		"only edited":        {calls: []*Call{edit("old", "new", "")}, files: part("old\n")},
		"edited, then read":  {calls: []*Call{edit("b", "x\ny", "   ...\n-2 b\n+2 x\n+3 y\n 3 c"), read(0, "a\nx\ny\nc\nd\n")}, files: whole("a\nb\nc\nd\n")},
		"changed in between": {calls: []*Call{read(0, "a\n"), read(0, "b\n")}, files: append(whole("a\n"), File{Path: "a", Content: "b\n", Changed: true})},
		"matched loosely":    {calls: []*Call{read(0, "‘a’\n"), edit("'a'", "b", "")}, files: append(whole("‘a’\n"), File{Path: "a", Content: "'a'\n", Changed: true, Partial: true})},
		"a line too long":    {calls: []*Call{read(0, "[Line 1 is 60.0KB, exceeds 50.0KB limit. Use bash: sed]")}, refused: []int{0}},
		"a file in a file":   {calls: []*Call{write("a", ""), write("a/b", ""), write("A", ""), write("c/d", ""), write("c", "")}, refused: []int{1, 2, 4}},
	} {
		files, refused := played(c.calls...)
		if diff := cmp.Diff(c.files, files) + cmp.Diff(c.refused, refused); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestAReadThatRacesWithAChangeDoesNotRun(t *testing.T) {
	turn := &Turn{Calls: []*Call{edit("a", "b", ""), read(0, "b\n")}}
	if Files([]*Turn{turn}); !turn.Calls[0].Repeats || turn.Calls[1].Repeats {
		t.Errorf("the edit repeats: %t, and the read: %t", turn.Calls[0].Repeats, turn.Calls[1].Repeats)
	}
}

func TestAnEditThatPiWouldRefuseIsNotTrusted(t *testing.T) {
	for content, edits := range map[string][]Edit{
		"a a": {{"a", "b"}}, "a-b a–b": {{"a-b", "c"}}, "a\nb a \nb": {{"a\nb", "c"}}, "abc": {{"ab", "x"}, {"bc", "y"}}, "a": {{"a", "a"}}, " ": {{" ", "b"}},
	} {
		if after, ok := applied(content, edits); ok {
			t.Errorf("%q became %q", content, after)
		}
	}
}

func TestOnlyASafePathHasAPlace(t *testing.T) {
	for written, want := range map[string]string{
		"./src//a.go": "src/a.go", "~/notes/a": "~/notes/a", ".env": ".env",
		"": "", ".": "", "/etc/hosts": "", "../a": "", "~/../a": "", "~/.pi/agent/settings.json": "", "~/.bashrc": "", ".pi/extensions/a.ts": "",
		".git/config": "", `src\a`: "", "file:///a": "", "@/etc/hosts": "", "./~/a": "",
	} {
		if got, ok := Place(written); got != want || ok != (want != "") {
			t.Errorf("%q: got %q, %t", written, got, ok)
		}
	}
}

// Whatever parts of a file are read and edited, one version of it serves every call, and has no line that it did not have.
func TestOneVersionServesAFileThatOnlyPiChanges(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		count := 0
		fresh := func(lines int) (texts []string) {
			for range lines {
				count++
				texts = append(texts, fmt.Sprintf("<%d>", count))
			}
			return texts
		}
		first := fresh(rapid.IntRange(1, 30).Draw(t, "lines"))
		lines := slices.Clone(first)
		var calls []*Call
		for range rapid.IntRange(1, 12).Draw(t, "calls") {
			from := rapid.IntRange(0, len(lines)-1).Draw(t, "from")
			to := rapid.IntRange(from+1, len(lines)).Draw(t, "to")
			text := strings.Join(lines[from:to], "\n")
			if rapid.Bool().Draw(t, "reads") {
				if to < len(lines) {
					text += fmt.Sprintf("\n\n[%d more lines in file. Use offset=%d to continue.]", len(lines)-to, to+1)
				}
				calls = append(calls, read(from+1, text))
				continue
			}
			var diff strings.Builder
			for at := from; at < to; at++ {
				fmt.Fprintf(&diff, "-%2d %s\n", at+1, lines[at])
			}
			added := fresh(rapid.IntRange(1, 3).Draw(t, "added"))
			calls = append(calls, edit(text, strings.Join(added, "\n"), diff.String()))
			lines = slices.Replace(lines, from, to, added...)
		}
		files, refused := played(calls...)
		if len(files) != 1 || len(refused) > 0 {
			t.Fatalf("the files are %+v, and the calls %v cannot run", files, refused)
		}
		for at, line := range strings.Split(files[0].Content, "\n") {
			if line != "" && line != first[at] {
				t.Fatalf("line %d is %q, and was %q", at+1, line, first[at])
			}
		}
	})
}
