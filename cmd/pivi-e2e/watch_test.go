package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// watched is a trial with --watch, whose output is read as it comes.
type watched struct {
	*trial
	running *exec.Cmd
	lines   *bufio.Scanner
	pipe    *os.File
}

// save writes a file as careful editors do: beside it, and then by a rename.
func (w *watched) save(name, text string) {
	path := filepath.Join(w.dir, name)
	w.must(os.MkdirAll(filepath.Dir(path), 0o700))
	w.must(os.WriteFile(path+"~", []byte(text), 0o600))
	w.must(os.Rename(path+"~", path))
}

func startWatch(t *testing.T, files map[string]string, args ...string) *watched {
	w := &watched{trial: newTrial(t, "")}
	for name, text := range files {
		w.save(name, text)
	}
	reader, writer, err := os.Pipe()
	w.must(err)
	w.pipe = reader
	w.lines = bufio.NewScanner(reader)
	w.running = w.command(append([]string{"--watch", "--timeout", "30s", "--jobs", "1"}, args...)...)
	w.running.Stdout = writer
	w.running.Stderr = writer
	w.must(w.running.Start())
	w.must(writer.Close())
	t.Cleanup(func() { _ = reader.Close() })
	return w
}

var played = regexp.MustCompile(`(?m)^\[[ \d/]+\] .*\.feature:\d+  (.*)$`)

// expect reads up to the next wait, and wants the text there and exactly these scenarios to have run. A run that
// should not have been comes before the next that should, so no test need wait for nothing to happen.
func (w *watched) expect(text string, scenarios ...string) {
	w.Helper()
	w.must(w.pipe.SetReadDeadline(time.Now().Add(waitLimit)))
	var output string
	for !strings.HasSuffix(output, "Watching for changes. Ctrl-C ends.\n") {
		if !w.lines.Scan() {
			w.Fatalf("the output ended (%v) after:\n%s", w.lines.Err(), output)
		}
		output += w.lines.Text() + "\n"
	}
	var ran []string
	for _, match := range played.FindAllStringSubmatch(output, -1) {
		ran = append(ran, match[1])
	}
	if !strings.Contains(output, text) || !slices.Equal(ran, scenarios) {
		w.Fatalf("want %q and a run of %q, got:\n%s", text, scenarios, output)
	}
}

func (w *watched) interrupt() {
	w.Helper()
	w.must(syscall.Kill(-w.running.Process.Pid, syscall.SIGINT))
	if code := exitCode(w.running.Wait()); code != 130 {
		w.Errorf("exit code %d, want 130", code)
	}
	w.expectNothingLeft()
}

// scenario has the steps, and one more that passes.
func scenario(name string, steps ...string) string {
	return fmt.Sprintf("Scenario: %s\n* %s\n", name, strings.Join(append(steps, `the file "none" does not exist`), "\n* "))
}

func TestWatchRerunsWhatASaveAffects(t *testing.T) {
	const tides = "features/tides.feature"
	text := "Feature: Tides\n" + scenario("Plain") + scenario("Copy", `the project is a copy of "shop"`) +
		scenario("File", `Pi has the extension "ext.ts"`)
	w := startWatch(t, map[string]string{
		tides: text, "features/shop/a.txt": "a", "ext.ts": `import "./lib/deep.js"`, "lib/deep.ts": "", "lib/other.ts": "", "init.lua": "",
	}, "--init", "init.lua")
	w.expect("PASS: 3", "Plain", "Copy", "File")

	text = strings.Replace(text, "Scenario: Plain\n", "# Lines move.\nScenario: Plain\n* Pi is settled\n", 1) + scenario("New")
	w.save(tides, text)
	w.expect("Changed: features/tides.feature. Rerunning 2 of 4 scenario(s).", "Plain", "New")

	w.save("lib/other.ts", "// Nothing imports this.")
	w.save("features/shop/a.txt", "a")
	w.save("features/shop/.a.txt.swp", "")
	w.save("lib/deep.ts", `import "../later/more"`)
	w.expect("Changed: lib/deep.ts.", "File")
	w.save("later/more.ts", "")
	w.expect("Changed: later/more.ts.", "File")

	w.save("features/shop/new/deep/none", "")
	w.expect("Changed: features/shop/new/deep/none.", "Copy")
	w.save("features/shop/none", "")
	w.expect("FAIL: 1", "Copy")
	w.save("features/more/b.feature", "Feature: More\n"+scenario("Found"))
	w.expect("Not rerun, and failed before: features/tides.feature:6", "Found")
	w.must(os.Remove(filepath.Join(w.dir, "features/shop/none")))
	w.expect("PASS: 1", "Copy")

	w.save(tides, text+"* a file \"a\" containing:\n\"\"\"\n")
	w.expect("pivi-e2e: features/tides.feature:")
	w.save(tides, text)
	w.expect("That is mended")

	w.save("init.lua", "-- For all.")
	w.expect("Changed: init.lua. Rerunning 5 of 5", "Found", "Plain", "Copy", "File", "New")
	w.interrupt()
}

func TestWatchIsNotSetOffByItsOwnRuns(t *testing.T) {
	const looks = "features/looks.feature"
	text := "Feature: Looks\n" + scenario("Snapshot", `the screen matches the snapshot "empty"`)
	w := startWatch(t, map[string]string{looks: "Feature: Looks\nScenario: Half\n", "plugin/p.lua": ""}, "--update-snapshots", "--out", "reports")
	w.expect("pivi-e2e: features/looks.feature:")
	w.save(looks, text)
	w.expect("PASS: 1", "Snapshot")

	// What is saved during a run is run after it, but not for ever.
	w.save(looks, text+scenario("Writer", fmt.Sprintf(`the shell command "echo >>'%s/plugin/p.lua'" is run`, w.dir)))
	w.expect("Rerunning 1 of 2", "Writer")
	w.expect("Changed: plugin/p.lua.", "Snapshot", "Writer")
	w.expect("Changed: plugin/p.lua.", "Snapshot", "Writer")
	w.expect("Changed during each of the last 3 runs, perhaps by them: plugin/p.lua.")
	w.save(looks, text+scenario("Last"))
	w.expect("Rerunning 2 of 2", "Snapshot", "Last")
	w.interrupt()
}

func TestWatchFollowsASnapshotAndAFolderAndEndsDuringARun(t *testing.T) {
	const looks = "features/looks.feature"
	text := "Feature: Looks\n" + scenario("Snapshot", `the screen matches the snapshot "empty"`) + scenario("Folder", `Pi has the extension "ext"`)
	w := startWatch(t, map[string]string{looks: text, "ext/package.json": "{"})
	w.expect("could not install")
	w.save("ext/package.json", `{"dependencies": {"words": "file:../words"}}`)
	w.expect(`the dependency "words"`)
	w.save("words/index.js", "")
	w.expect("Changed: words/index.js.", "Snapshot", "Folder")
	w.save("features/snapshots/empty.snap", "")
	w.expect("Changed: features/snapshots/empty.snap.", "Snapshot")

	started := filepath.Join(w.tmp, "started")
	w.must(syscall.Mkfifo(started, 0o600))
	w.save(looks, text+scenario("Slow", fmt.Sprintf(`the shell command "echo >%s; tail -f /dev/null" is run`, started)))
	_, err := os.ReadFile(started)
	w.must(err)
	w.interrupt()
}
