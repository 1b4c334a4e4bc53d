package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// served is a `pivi-e2e serve`, with the test's end of its pipes.
type served struct {
	*trial
	process  *exec.Cmd
	requests io.WriteCloser
	pipe     io.ReadCloser
	answers  *bufio.Reader
}

type servedAnswer struct {
	Value    any
	Ended    bool
	Problems string
}

// serve begins a sandbox with these first steps, which are JSON.
func (r *trial) serve(identity, first string, flags ...string) *served {
	r.Helper()
	s := &served{trial: r, process: r.command(append([]string{"serve", "--timeout=1m"}, flags...)...)}
	s.process.Stdout = nil
	var err error
	s.requests, err = s.process.StdinPipe()
	r.must(err)
	s.pipe, err = s.process.StdoutPipe()
	r.must(err)
	s.answers = bufio.NewReader(s.pipe)
	r.must(s.process.Start())
	s.passes(`{"begin": {"name": "../A test", "file": "a.test.ts", "line": 3, "identity": %q, "steps": [%s]}}`, identity, first)
	return s
}

func (s *served) send(format string, values ...any) {
	s.Helper()
	_, err := fmt.Fprintf(s.requests, format+"\n", values...)
	s.must(err)
}

func (s *served) ask(format string, values ...any) (answer servedAnswer) {
	s.Helper()
	s.send(format, values...)
	line, _ := s.answers.ReadBytes('\n')
	if err := json.Unmarshal(line, &answer); err != nil {
		s.Fatalf("the answer %q: %v\n%s", line, err, &s.output)
	}
	if answer.Ended {
		s.must(s.process.Wait())
	}
	return answer
}

func (s *served) passes(format string, values ...any) any {
	s.Helper()
	answer := s.ask(format, values...)
	if answer.Problems != "" {
		s.Fatal(answer.Problems)
	}
	return answer.Value
}

func (r *trial) reportFolders() []string {
	r.Helper()
	found, err := filepath.Glob(filepath.Join(r.dir, ".pivi-e2e/tests/*"))
	r.must(err)
	return found
}

const (
	settle  = `{"step": {"phrase": "Pi is settled", "line": 4}}`
	endless = `{"step": {"phrase": "the file {string} exists", "arguments": ["never.txt"], "line": 5}}`
)

func TestServeTakesTheSandboxDownWhenItsTestDies(t *testing.T) {
	s := newTrial(t, "").serve("", `{"phrase": "Pi starts"}`)
	if len(s.alive()) == 0 {
		t.Fatal("no Pi is running")
	}
	s.send(endless)
	s.must(s.pipe.Close())
	s.must(s.requests.Close())
	_ = s.process.Wait() // It has nobody left to answer.
	left, err := os.ReadDir(s.tmp)
	s.must(err)
	stored, err := os.ReadFile(filepath.Join(s.reportFolders()[0], "report.json"))
	s.must(err)
	if alive := s.alive(); len(alive)+len(left) > 0 || !strings.Contains(string(stored), "the test's process has gone") {
		t.Errorf("alive: %v; left: %v; report: %s", alive, left, stored)
	}
}

func TestServeCutsAStepShortWhenItsTestFails(t *testing.T) {
	s := newTrial(t, "").serve("", "")
	s.send(endless)
	answer := s.ask(`{"end": {"failure": "out of time"}}`)
	if want := "a.test.ts:5: * the file \"never.txt\" exists\n    the test failed or ran out of time"; !strings.Contains(answer.Problems, want) {
		t.Errorf("want %q in:\n%s", want, answer.Problems)
	}
}

func TestServeGivesAStepTheEditor(t *testing.T) {
	r := newTrial(t, "")
	r.must(os.MkdirAll(filepath.Join(r.dir, "mine/plugin"), 0o700))
	r.must(os.WriteFile(filepath.Join(r.dir, "mine/plugin/a.lua"), []byte(`vim.api.nvim_buf_set_lines(0, 0, -1, true, { "Plugged in" })`), 0o600))
	s := r.serve("", "", "--plugin=mine")
	if screen := s.passes(`{"step": {"phrase": "the test reads the screen"}}`); !strings.HasPrefix(fmt.Sprint(screen), "Plugged in\n") {
		t.Errorf("the screen is:\n%s", screen)
	}
	s.passes(`{"end": {}}`)
}

func TestServeKeepsOneFolderForEachSandbox(t *testing.T) {
	r := newTrial(t, "")
	play := func(identity string) {
		s := r.serve(identity, "")
		s.passes(settle)
		s.passes(`{"end": {}}`)
	}
	play("renamed")
	stale, foreign := r.reportFolders()[0], filepath.Join(r.dir, ".pivi-e2e/tests/notes")
	r.must(os.Mkdir(foreign, 0o700))
	for _, folder := range []string{stale, foreign} {
		r.must(os.Chtimes(folder, time.Time{}, time.Now().AddDate(0, 0, -8)))
	}
	for _, identity := range []string{"1", "2", "1"} {
		play(identity)
	}
	found := r.reportFolders()
	if len(found) != 3 || found[0] == stale || found[1] == stale || !strings.HasPrefix(filepath.Base(found[1]), "a-test.") || found[2] != foreign {
		t.Errorf("the folders are %q; the stale one was %s", found, stale)
	}
}

func TestServeIsHiddenAndRefusesOtherInput(t *testing.T) {
	r := newTrial(t, "")
	r.must(r.command("--help").Run())
	_ = r.command("help", "sandbox").Run() // What it finds is below.
	if strings.Contains(r.output.String(), "startSandbox") {
		t.Errorf("help names the command:\n%s", &r.output)
	}
	for _, input := range []string{"", "Feature: A\n", settle + "\n"} {
		r.output.Reset()
		command := r.command("serve")
		command.Stdin = strings.NewReader(input)
		if code := exitCode(command.Run()); code != 2 || !strings.Contains(r.output.String(), "is for the npm package") {
			t.Errorf("%q: exit code %d:\n%s", input, code, &r.output)
		}
	}
}
