package trial

import (
	"io"
	"os"
	"os/exec"
	"regexp"
	"syscall"
	"testing"
	"time"

	"pivi/internal/toolchain"
	"pivi/test/needs"
	"pivi/trial/internal/trialtest"
)

const role = "PI_TRIAL_TEST_PROGRAM"

// TestMain lets this binary be pi-trial, which the server starts again for each connection.
func TestMain(m *testing.M) {
	if os.Getenv(role) != "" {
		os.Exit(Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	m.Run()
}

// installedTools has xterm.js too, so that no program under test has to install it.
func installedTools(t *testing.T) toolchain.Tools {
	t.Helper()
	tools := needs.Pi(t)
	cache, err := toolchain.OpenCache(nil)
	trialtest.Must(t, err)
	_, err = cache.Xterm(t.Context(), tools.Node)
	trialtest.Must(t, err)
	return tools
}

// program is pi-trial, far from the checkout, with a stand-in home and a temporary folder of its own.
type program struct {
	t      *testing.T
	home   string
	folder trialtest.Folder
	output trialtest.Output
	stdin  io.WriteCloser
	cmd    *exec.Cmd
	exited chan struct{}
}

func newProgram(t *testing.T) *program {
	t.Helper()
	t.Parallel()
	return &program{t: t, home: t.TempDir(), folder: trialtest.NewFolder(t), exited: make(chan struct{})}
}

func (p *program) start(arguments ...string) *program {
	p.t.Helper()
	tools := installedTools(p.t)
	self, err := os.Executable()
	trialtest.Must(p.t, err)
	p.cmd = exec.CommandContext(p.t.Context(), self, arguments...)
	p.cmd.Cancel = func() error { return p.cmd.Process.Signal(syscall.SIGTERM) }
	p.cmd.WaitDelay = trialtest.WaitLimit
	p.cmd.Dir = p.home
	p.cmd.Stdout = &p.output
	p.cmd.Stderr = &p.output
	p.cmd.Env = []string{
		role + "=1", "PATH=" + os.Getenv("PATH"), "HOME=" + p.home, "TMPDIR=" + p.folder.Path, "PI_CODING_AGENT_DIR=agent",
		"PIVI_E2E_CACHE=" + tools.Cache, "PIVI_E2E_PI=" + os.Getenv("PIVI_E2E_PI"), "GORACE=atexit_sleep_ms=0",
	}
	p.stdin, err = p.cmd.StdinPipe()
	trialtest.Must(p.t, err)
	trialtest.Must(p.t, p.cmd.Start())
	go func() {
		defer close(p.exited)
		_ = p.cmd.Wait()
	}()
	p.t.Cleanup(func() { <-p.exited })
	return p
}

// serve starts the server, and returns its host with the port, and its token.
func (p *program) serve(arguments ...string) (host, token string) {
	p.t.Helper()
	p.start(append(arguments, "--port", "0")...).output.Await(p.t, "Ctrl-C stops the server.")
	address := regexp.MustCompile(`Open http://(127\.0\.0\.1:\d+)/#(\w{26,})\n`).FindStringSubmatch(p.output.String())
	if address == nil {
		p.t.Fatalf("no address in:\n%s", &p.output)
	}
	return address[1], address[2]
}

func (p *program) exits(code int) {
	p.t.Helper()
	select {
	case <-p.exited:
	case <-time.After(trialtest.WaitLimit):
		p.t.Fatalf("pi-trial goes on:\n%s", &p.output)
	}
	if got := p.cmd.ProcessState.ExitCode(); got != code {
		p.t.Fatalf("exit code %d, want %d:\n%s", got, code, &p.output)
	}
}

func (p *program) source() string {
	p.t.Helper()
	content, err := os.ReadFile(p.folder.Source())
	trialtest.Must(p.t, err)
	return string(content)
}

// setSource changes the copy of a trial that awaits a prompt.
func (p *program) setSource(source string) {
	p.t.Helper()
	trialtest.Must(p.t, os.WriteFile(p.folder.Source(), []byte(source), 0o600))
}

const endless = "for (;;) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);\nexport const total = 0;"
