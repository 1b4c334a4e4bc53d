package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pivi/test/needs"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// quoted returns the groups of each match in a page, of which there must be so many.
func quoted(t *testing.T, page, pattern string, count int) [][]string {
	t.Helper()
	text, err := os.ReadFile(page)
	must(t, err)
	matches := regexp.MustCompile(pattern).FindAllStringSubmatch(string(text), -1)
	if len(matches) != count {
		t.Fatalf("%s has %d matches of %q, want %d", page, len(matches), pattern, count)
	}
	return matches
}

func runIn(t *testing.T, dir string, wantCode int, arguments ...string) string {
	t.Helper()
	needs.Pi(t)
	command := exec.CommandContext(t.Context(), "pivi-e2e", arguments...)
	command.Dir = dir
	output, err := command.CombinedOutput()
	if command.ProcessState.ExitCode() != wantCode {
		t.Fatalf("%v: %v, want exit code %d:\n%s", command.Args, err, wantCode, output)
	}
	return string(output)
}

// TestExamples runs the commands in examples/README.md.
func TestExamples(t *testing.T) {
	const examples = "../../examples"
	for _, example := range quoted(t, filepath.Join(examples, "README.md"), "(?ms)^## (\\S+):.*?^```sh\npivi-e2e (.*?)$", 3) {
		t.Run(example[1], func(t *testing.T) {
			dir := filepath.Join(examples, example[1])
			// Go caches a test's result by the files that the test itself looked at.
			must(t, os.CopyFS(t.TempDir(), os.DirFS(dir)))
			runIn(t, dir, 0, append(strings.Fields(example[2]), "--out", t.TempDir(), "--timeout", "30s")...)
		})
	}
}

// TestFirstTestPage follows the page, with the page's own files.
func TestFirstTestPage(t *testing.T) {
	const page = "../../docs/first-test.md"
	dir := t.TempDir()
	files := quoted(t, page, "(?s)Save this as `(\\S+)`:\n\n```\\w+\n(.*?)```", 2)
	save := func(name, text string) { must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)) }

	save(files[0][1], files[0][2])
	runIn(t, dir, 0, "init", "--timeout", "30s")
	quoted(t, filepath.Join(dir, "features/first.feature"), `(?m)^    Then the tool "count_words" returned "`+quoted(t, page, "returns `(.+?)`", 1)[0][1], 1)
	runIn(t, dir, 0, "--timeout", "30s")

	save(files[1][1], files[1][2])
	output := runIn(t, dir, 1, "features/count.feature")
	for line := range strings.Lines(quoted(t, page, "(?s)```text\n(.*?)```", 1)[0][1]) {
		if !strings.Contains(output, strings.TrimSpace(line)) {
			t.Errorf("the page shows %q, but the output is:\n%s", line, output)
		}
	}

	mend := quoted(t, page, "replace `(.+?)` with `(.+?)`", 1)[0]
	save(files[0][1], strings.Replace(files[0][2], mend[1], mend[2], 1))
	runIn(t, dir, 0, "--timeout", "30s", "features/count.feature")
}
