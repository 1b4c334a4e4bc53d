package soak

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"

	"pivi/harness/piwatch"
)

// command is a call of the model's that changes files by itself, through the shell or through nvim_lua.
type command struct {
	runsGit bool
	// gate is the FIFO that it waits at, in the Pi that runs it. It is nil if it does not wait.
	gate *os.File
	pi   *piwatch.Pi
	// results is how many calls had ended before it began.
	results int
	// edited is the file of the edit that runs beside it, if any.
	edited string
	review *commandReview
}

func (w *walk) newScript() *script {
	made := &answer{words: []string{w.word("tool")}, command: &command{results: len(w.Pis().Calls.Results())}}
	w.await(made)
	return &script{walk: w, made: made}
}

func (s *script) shellArguments(lines []string) object {
	return object{"command": strings.Join(append(lines, "echo "+s.made.words[0]), " && ")}
}

func (w *walk) shellCommand() {
	s := w.newScript()
	w.ask(call("bash", s.shellArguments(s.lines(1+w.random.IntN(3)))))
	w.awaitCommand()
}

func (w *walk) luaCommand() {
	s := w.newScript()
	s.inLua = true
	lines := append(s.lines(1+w.random.IntN(3)), fmt.Sprintf("return %q", s.made.words[0]))
	w.ask(call("nvim_lua", object{"code": strings.Join(lines, "\n")}))
	w.awaitCommand()
}

// commandBesideEdit keeps the two to different files, since neither would wait for the other.
func (w *walk) commandBesideEdit() {
	s := w.newScript()
	file := w.pickFile()
	word := w.word("agent")
	s.taken = []string{file}
	s.made.words = append(s.made.words, word)
	s.made.command.edited = file
	// With review on, the model hears of the edit only after the command's review.
	if !w.reviewing {
		w.coming = &change{file: file, word: word, due: !w.conflicts[file]}
	}
	reply := editCall(file, anchor, word+"\n"+anchor)
	reply.Calls = append(reply.Calls, call("bash", s.shellArguments(s.lines(1+w.random.IntN(3)))).Calls...)
	w.ask(reply)
	w.awaitCommand()
}

// heldCommand changes some files, waits while the user goes on working, and then changes more.
func (w *walk) heldCommand() {
	s := w.newScript()
	gate := w.Sandbox().Join("tmp", s.made.words[0])
	w.Must(syscall.Mkfifo(gate, 0o600))
	// Open at both ends, so that neither side waits for the other to open it.
	file, err := os.OpenFile(gate, os.O_RDWR, 0)
	w.Must(err)
	w.t.Cleanup(func() { file.Close() })
	// Buffers follow the disk only when a command ends, so until then it leaves the user's files alone.
	s.taken = slices.Clone(files)
	lines := append(s.lines(1+w.random.IntN(2)), fmt.Sprintf("touch %s.reached && echo waiting && read line < %[1]s", gate))
	s.taken = s.taken[len(files):]
	w.ask(call("bash", s.shellArguments(append(lines, s.lines(1+w.random.IntN(2))...))))
	w.until(func() error {
		_, err := os.Stat(gate + ".reached")
		return err
	})
	s.made.command.gate = file
	s.made.command.pi = w.sessionPi()
}

func (w *walk) commandWaits() bool {
	if w.open == nil || w.open.command == nil {
		return false
	}
	held := w.open.command
	return held.gate != nil && !held.pi.Gone() && len(w.Pis().Calls.Results()) == held.results
}

func (w *walk) releaseCommand() {
	w.note("release the command")
	_, err := w.open.command.gate.WriteString("\n")
	w.Must(err)
	w.open.command.gate = nil
	w.awaitCommand()
}

// awaitCommand waits for the word that a command gives last, and sees that review lets none of its changes past.
func (w *walk) awaitCommand() {
	made := w.open
	w.until(func() error {
		results := w.Pis().Calls.Results()[made.command.results:]
		if !slices.ContainsFunc(results, func(result piwatch.ToolResult) bool { return strings.Contains(result.Text, made.words[0]) }) {
			return fmt.Errorf("the command has not ended well: %v", results)
		}
		return nil
	})
	w.rest()
	w.check()
	changedFile := slices.ContainsFunc(made.deltas, func(change delta) bool { return !change.isOfFolder() })
	if changedFile {
		w.tally[commandsThatChanged]++
	}
	if changedFile && w.reviewing && !w.now.Awaited {
		w.t.Fatalf("review is on, and nothing waits for it: %v", made.deltas)
	}
}

func (d delta) isOfFolder() bool {
	return strings.ReplaceAll(d.from.kind+d.to.kind, folderKind, "") == ""
}
