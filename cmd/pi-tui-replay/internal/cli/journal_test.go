package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

func journalSession(s journalShell) {
	s.begin("start", "--module", s.module, "--columns", "30", "--rows", "3", "--root", "kept").prints("(30x3) ---\nwidth 30\n")
	s.begin("key", "up").prints(`got  "\u001b[A"`)
	s.begin("send", "--", "-x", "y").prints("got -x y")
	s.begin("input", `"\u001b]0;title\u0007z"`).prints("(30x3) ---\ngot  ")
	s.begin("resize", "44", "9").prints("(44x9) ---\nwidth 44\n")
	s.begin("resize", "45").prints("(45x9)")
	last := s.begin("wait").prints("frame 6: wait 100 ms")
	s.begin("show").prints(last)
	s.begin("status").prints("revision: 6\nmodule: " + s.module + "\ncolumns: 30\nrows: 3\nroot: " + filepath.Join(s.dir, "kept"))
	for folder, args := range map[string][]string{"kept": {"save"}, "other": {"save", "other"}} {
		for _, name := range []string{"replay-0001", "replay-0002"} {
			dir := filepath.Join(s.dir, folder, name)
			s.begin(args...).prints(dir + "\n")
			if files, _ := os.ReadDir(dir); len(files) != 6 || !strings.HasSuffix(last, s.read(filepath.Join(dir, "final.txt"))) {
				s.Errorf("%s holds %v", dir, files)
			}
		}
		if entries, _ := os.ReadDir(filepath.Join(s.dir, folder)); len(entries) != 2 {
			s.Errorf("%s holds %v", folder, entries)
		}
	}

	generations := map[string]bool{s.status("generation"): true}
	s.begin("reset").prints("reset")
	s.begin("status").prints("state: reset")
	generations[s.status("generation")] = true
	s.begin("send", "hello").prints("> hello")
	s.begin("status").prints("state: active")
	timeline := s.read(filepath.Join(strings.TrimSpace(s.begin("save").prints("outputs")), "replay.txt"))
	if strings.Count(timeline, "Replay chat") != 2 {
		s.Errorf("the built-in's bundle lacks a frame:\n%s", timeline)
	}
	s.begin("start").prints("frame 0: start (50x35)")
	if generations[s.status("generation")] = true; len(generations) != 3 {
		s.Errorf("reset and start did not each begin a generation: %v", generations)
	}
}

func journalsAreSeparate(s journalShell) {
	elsewhere := s
	linked := s
	elsewhere.dir = s.privateFolder()
	linked.dir = filepath.Join(s.home, "link")
	s.must(os.Symlink(s.dir, linked.dir))
	s.begin("send", "a").prints("> a\n")
	s.begin("--session", "../x", "send", "b").prints("> b\n")
	elsewhere.begin("send", "c").prints("> c\n")
	linked.with("PWD="+linked.dir).begin("send", "d").prints("> ad\n")
	s.begin("reset").prints("")
	s.begin("show", "--session", "../x").prints("> b\n")
}

func journalBadInput(s journalShell) {
	s.begin("start", "--module", s.module).prints("")
	s.begin("send", "kept").prints("")
	path := s.status("state file")
	before := s.read(path)
	for want, args := range map[string][]string{
		"it broke":             {"send", "boom"},
		"unknown key":          {"key", "no\x1b[2Jsuch"},
		"key NAME":             {"key"},
		"put -- before":        {"send", "-x"},
		"takes a JSON string":  {"input", "bare"},
		"not empty":            {"input", "null"},
		"rows must be from 1":  {"resize", "10", "0"},
		"must be a whole":      {"resize", "wide"},
		"a wait must be":       {"wait", "999999999"},
		"must be at least 1":   {"start", "--columns", "0"},
		"to 1000, not 1001":    {"start", "--rows", "1001"},
		"missing.ts":           {"start", "--module", "missing.ts"},
		"--module is blank":    {"start", "--module", ""},
		"ROOT is blank":        {"save", " "},
		"cannot save in":       {"save", s.module},
		"session's name is bl": {"--session", "", "reset"},
	} {
		s.begin(args...).fails(want)
		if s.read(path) != before {
			s.Fatalf("%q changed the journal", args)
		}
	}
	s.begin("send", "next").prints("got kept \"kept\"\ngot next")
}

func journalDamaged(s journalShell) {
	s.begin("key", "down").prints("")
	path := s.status("state file")
	whole := s.read(path)
	edited := func(old, replacement string) string { return strings.Replace(whole, old, replacement, 1) }
	for content, want := range map[string]string{
		"":                                   "is damaged",
		"null":                               "is damaged",
		whole[:len(whole)/2]:                 "is damaged",
		edited(`"down"`, `"\u001b[2J"`):      "is damaged: unknown key",
		edited(`"revision":1`, `"rev":1`):    "is damaged: it is at revision 0",
		edited(`"columns":50`, `"cols":0`):   "is damaged",
		edited(`"format":1`, `"format":2`):   "format 2, newer",
		`{"actions": [7], "format": 3}`:      "format 3, newer",
		whole + strings.Repeat(" ", 8<<20+1): "larger than 8 MiB",
		edited(`"key","key":"down"`, `"model","prompt":"x"`): "model action",
	} {
		s.must(os.WriteFile(path, []byte(content), 0o600))
		for _, args := range [][]string{{"key", "up"}, {"start"}, {"show"}, {"save"}, {"status"}} {
			s.begin(args...).fails(want)
		}
		if s.read(path) != content {
			s.Errorf("a journal that %s was changed", want)
		}
		s.begin("reset").prints("")
		s.begin("send", "again").prints("> again")
	}
}

func journalRace(s journalShell) {
	var racers []*journalProcess
	for i := range 20 {
		racers = append(racers, s.begin("send", string(rune('A'+i))+"."), s.begin("wait", "1"))
	}
	for _, racer := range racers {
		racer.prints("")
	}
	shown := s.begin("show").prints("frame 40:")
	for i := range 20 {
		if strings.Count(shown, string(rune('A'+i))+".") != 1 {
			s.Errorf("action %d is not there once:\n%s", i, shown)
		}
	}
}

func journalLostRace(s journalShell) {
	s.begin("start", "--module", s.module).prints("")
	slow, release := s.held("send", "slow")
	s.begin("send", "quick").prints("frame 1:")
	release()
	both := slow.prints("got quick \"quick\"\ngot slow")
	s.begin("show").prints(both)
}

func journalResetInFlight(s journalShell) {
	for _, args := range [][]string{{"send", "late"}, {"show"}, {"save"}, {"start", "--module", s.module}} {
		s.begin("start", "--module", s.module).prints("")
		stuck, _ := s.held(args...)
		s.begin("reset").prints("")
		stuck.fails("was reset")
		s.begin("status").prints("state: reset")
	}
	if entries, _ := os.ReadDir(filepath.Join(s.dir, "outputs")); len(entries) > 0 {
		s.Errorf("saved %v", entries)
	}
}

func journalResetInWait(s journalShell) {
	long := fmt.Sprint((journalTimeout * 3 / 2).Milliseconds())
	first := s.begin("wait", long)
	for deadline := time.Now().Add(journalTimeout); s.status("generation") == "none"; {
		if time.Now().After(deadline) {
			s.Fatal("the first change reserved no generation")
		}
	}
	s.begin("reset").prints("")
	first.fails("was reset")

	s.begin("start", "--module", s.module).prints("")
	inNode, release := s.held("wait", long)
	release()
	s.begin("start").prints("")
	inNode.fails("started anew")
	s.begin("status").prints("revision: 0")
}
