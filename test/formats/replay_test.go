package formats_test

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pivi/test/needs"
)

// writtenIn is the working folder in which the journals were written.
const writtenIn = "/tmp/project/replay"

func journalName(folder, session string) string {
	key := sha256.Sum256([]byte(folder + "\x00" + session))
	return fmt.Sprintf("%x.json", key[:16])
}

// toolCache lets a program with another home use the tools that are already installed.
func toolCache(t *testing.T) string {
	t.Helper()
	cache, err := os.UserCacheDir()
	must(t, err)
	return cmp.Or(os.Getenv("PIVI_E2E_CACHE"), filepath.Join(cache, "pivi"))
}

// shellWithJournal has a home of its own, with the session's journal in it as if it had been written in this folder.
func shellWithJournal(t *testing.T, session string) (s shell, generation string) {
	t.Helper()
	s = shellInCopy(t, "8df8665/replay")
	home := t.TempDir()
	journals := filepath.Join(home, ".pi", "agent", "replay-sessions")
	must(t, os.MkdirAll(journals, 0o700))
	s.env = append(s.env, "HOME="+home, "PI_TUI_REPLAY_STATE_DIR="+journals, "PIVI_E2E_CACHE="+toolCache(t))
	journal := strings.ReplaceAll(s.read("journals/"+journalName(writtenIn, session)), writtenIn, s.dir)
	must(t, os.WriteFile(filepath.Join(journals, journalName(s.dir, session)), []byte(journal), 0o600))
	return s, decode[struct{ Generation string }](t, journal).Generation
}

// wantSameFiles compares what was saved now with what the release saved.
func (s shell) wantSameFiles(old, now string) {
	s.t.Helper()
	files, err := os.ReadDir(filepath.Join(s.dir, old))
	must(s.t, err)
	for _, file := range files {
		want := s.read(old + "/" + file.Name())
		got := s.read(now + "/" + file.Name())
		if file.Name() == "metadata.json" {
			wantWhole(s.t, file.Name(), decode[any](s.t, want), decode[any](s.t, got))
		} else if got != want {
			s.t.Errorf("%s is\n%q\nand was\n%q", file.Name(), got, want)
		}
	}
}

func TestAJournalReplaysToTheSameBundleAndGoesOn(t *testing.T) {
	needs.Pi(t)
	s, generation := shellWithJournal(t, "default")
	wantTexts(t, s.run(0, "pi-tui-replay", "status"), "state: active\n", "generation: "+generation+"\n", "revision: 36\n",
		"module: "+s.dir+"/echo.mjs\n", "columns: 40\n", "rows: 60\n", "root: "+s.dir+"/saved\n")
	s.run(0, "pi-tui-replay", "save")
	s.wantSameFiles("saved/replay-0001", "saved/replay-0002")
	wantTexts(t, s.run(0, "pi-tui-replay", "send", "more"), "--- frame 37: ", "(24x8)", "\"größe 日本\"\n", "\"more\"\n")
}

func TestAJournalOfTheBuiltInComponentReplays(t *testing.T) {
	s, generation := shellWithJournal(t, "chat é")
	wantTexts(t, s.run(0, "pi-tui-replay", "--session", "chat é", "status"), "state: active\n", "generation: "+generation+"\n",
		"revision: 2\n", "module: built-in\n", "columns: 50\n", "rows: 35\n", "root: "+s.dir+"/outputs\n")
	s.run(0, "pi-tui-replay", "--session", "chat é", "save")
	s.wantSameFiles("outputs/replay-0001", "outputs/replay-0002")
}

func TestAJournalThatWasResetStaysSo(t *testing.T) {
	s, generation := shellWithJournal(t, "ended")
	wantTexts(t, s.run(0, "pi-tui-replay", "--session", "ended", "status"), "state: reset\n", "generation: "+generation+"\n", "revision: 0\n")
}

// No program reads a snapshot back. Users compare it with a new one, so the same text must give the same bytes.
func TestTheSameTextGivesTheSameSnapshots(t *testing.T) {
	s := shellInCopy(t, "8df8665/replay")
	s.run(0, "pi-tui-replay", "--command", "cat styled.ans", "--root", "snapshots")
	s.wantSameFiles("snapshots/replay-0001", "snapshots/replay-0003")
	s.run(0, "pi-tui-replay", "--command", "cat styled.ans", "--root", "snapshots", "--format", "ans", "--columns", "20", "--rows", "2")
	s.wantSameFiles("snapshots/replay-0002", "snapshots/replay-0004")
}

// The scenario gives the replay a scripted model, and leaves what it saved in this test's folder.
func TestModelCallsAreSavedAsTheyWere(t *testing.T) {
	needs.Pi(t)
	s := shellInCopy(t, "8df8665/replay/asked")
	must(t, os.WriteFile(filepath.Join(s.dir, "ask.feature"), fmt.Appendf(nil, `Feature: A replay
  Scenario: It asks the model
    Given the model replies "Eine Birne, größer als 柿."
    When I run Lua:
      """
      local command = 'pi-tui-replay --prompt "Nenne Obst" --columns 30 --rows 12 --json > now.json'
      local result = vim.system({ "sh", "-c", command }, { cwd = %q, env = { PIVI_E2E_PI = "pi", PIVI_E2E_CACHE = %q } }):wait()
      assert(result.code == 0, result.stderr)
      """
`, s.dir, toolCache(t)), 0o600))
	s.run(0, "pivi-e2e", "--timeout", "1m", "ask.feature")
	s.wantSameFiles("outputs/replay-0001", "outputs/replay-0002")
	wantWhole(t, "--json", decode[any](t, s.read("frames.json")), decode[any](t, s.read("now.json")))
}
