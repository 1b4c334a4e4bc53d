package cli_test

import (
	"context"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pivi/cmd/pi-tui-replay/internal/journal"
	"pivi/replay"
	"pivi/test/needs"
	"pivi/test/program"
)

// journalTimeout is far below the waits that a reset must cut short.
const journalTimeout = 40 * time.Second

// journalShell runs the real pi-tui-replay in a folder and a home of its own.
type journalShell struct {
	*testing.T
	binary, module, dir, home string
	env                       []string
}

func TestJournalCommands(t *testing.T) {
	tools := needs.Pi(t)
	binary := program.Build(t, "pi-tui-replay", "-race=false")
	module, _ := filepath.Abs("testdata/journal-echo.mjs")
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, journal.FolderVariable+"=") })
	for name, test := range map[string]func(journalShell){
		"a session": journalSession, "separate journals": journalsAreSeparate, "bad input": journalBadInput,
		"a damaged journal": journalDamaged, "racing actions": journalRace, "a lost race": journalLostRace,
		"reset in flight": journalResetInFlight, "reset in a wait": journalResetInWait,
		"the state folder": journalStateFolder, "unsafe folders": journalUnsafeFolders, "foreign folders": journalForeignFolders,
	} {
		t.Run(name, func(t *testing.T) {
			s := journalShell{T: t, binary: binary, module: module, env: inherited}
			s.dir = s.privateFolder()
			s.home = s.privateFolder()
			test(s.with("HOME="+s.home, "PIVI_E2E_CACHE="+tools.Cache))
		})
	}
}

func (s journalShell) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// privateFolder has a real path, and a mode that does not depend on the umask.
func (s journalShell) privateFolder() string {
	dir, err := filepath.EvalSymlinks(s.TempDir())
	s.must(err)
	s.must(os.Chmod(dir, 0o700))
	return dir
}

func (s journalShell) with(env ...string) journalShell {
	s.env = slices.Concat(s.env, env)
	return s
}

// journalProcess is a running command.
type journalProcess struct {
	shell          journalShell
	cmd            *exec.Cmd
	stdout, stderr strings.Builder
}

func (s journalShell) begin(args ...string) *journalProcess {
	ctx, cancel := context.WithTimeout(s.Context(), journalTimeout)
	s.Cleanup(cancel)
	p := &journalProcess{shell: s, cmd: exec.CommandContext(ctx, s.binary, args...)}
	p.cmd.Dir = s.dir
	p.cmd.Env = s.env
	p.cmd.Stdout = &p.stdout
	p.cmd.Stderr = &p.stderr
	s.must(p.cmd.Start())
	return p
}

func (p *journalProcess) prints(want string) string {
	p.shell.Helper()
	err := p.cmd.Wait()
	got := p.stdout.String()
	if err != nil || !strings.Contains(got, want) || got != replay.Clean(got) {
		p.shell.Fatalf("%q: want a clean %q, got %v\n%q\n%s", p.cmd.Args[1:], want, err, got, &p.stderr)
	}
	return got
}

func (p *journalProcess) fails(want string) {
	p.shell.Helper()
	err := p.cmd.Wait()
	got := p.stderr.String()
	if p.cmd.ProcessState.ExitCode() < 1 || !strings.Contains(got, want) || got != replay.Clean(got) || p.stdout.Len() > 0 {
		p.shell.Errorf("%q: want a clean failure with %q, got %v\n%q\n%s", p.cmd.Args[1:], want, err, got, &p.stdout)
	}
}

func (s journalShell) status(field string) string {
	s.Helper()
	_, rest, _ := strings.Cut(s.begin("status").prints(field+": "), "\n"+field+": ")
	value, _, _ := strings.Cut(rest, "\n")
	return value
}

func (s journalShell) read(path string) string {
	s.Helper()
	content, err := os.ReadFile(path)
	s.must(err)
	return string(content)
}

// held begins a command, and returns once that has read the journal and is loading the module, where it stays until released.
func (s journalShell) held(args ...string) (p *journalProcess, release func()) {
	s.Helper()
	dir, err := os.MkdirTemp("", "gate") // A test's own folder is too long for a socket's address.
	s.must(err)
	s.Cleanup(func() { _ = os.RemoveAll(dir) })
	gate, err := net.ListenUnix("unix", &net.UnixAddr{Name: filepath.Join(dir, "gate")})
	s.must(err)
	s.Cleanup(func() { gate.Close() })
	s.must(gate.SetDeadline(time.Now().Add(journalTimeout)))
	p = s.with("JOURNAL_GATE=" + gate.Addr().String()).begin(args...)
	conn, err := gate.Accept()
	s.must(err)
	s.Cleanup(func() { conn.Close() })
	return p, func() {
		go func() {
			for err := error(nil); err == nil; {
				var later net.Conn
				if later, err = gate.Accept(); err == nil {
					later.Close()
				}
			}
		}()
		conn.Close()
	}
}
