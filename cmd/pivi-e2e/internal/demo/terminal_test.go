package demo

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"pivi/internal/proc/procs"
	"pivi/internal/toolchain"
	"pivi/test/needs"
)

const (
	role      = "unpaced-demo"
	waitLimit = time.Minute
)

// TestMain lets this binary be the demo, with no pauses.
func TestMain(m *testing.M) {
	if len(os.Args) != 2 || os.Args[1] != role {
		os.Exit(m.Run())
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGHUP)
	err := Run(ctx, toolchain.Options{}, 0)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// visit is a demo on a pseudo-terminal, with a stand-in home and a temporary folder of its own.
type visit struct {
	*testing.T
	home, tmp, root string
	process         *os.Process
	ended           chan error
	keyboard        *os.File
	fd              int
	drawn           chan struct{}

	mu       sync.Mutex
	emulator *vt.Emulator
}

func newVisit(t *testing.T) *visit {
	t.Helper()
	tools := needs.Pi(t)
	v := &visit{T: t, home: t.TempDir(), ended: make(chan error, 1), drawn: make(chan struct{}, 1), emulator: vt.NewEmulator(80, 24)}
	tmp, err := os.MkdirTemp("/tmp", "demo") // t.TempDir is too long to hold a sandbox.
	v.must(err)
	t.Cleanup(func() { v.must(os.RemoveAll(tmp)) })
	v.tmp, err = filepath.EvalSymlinks(tmp)
	v.must(err)
	v.must(os.MkdirAll(filepath.Join(v.home, ".config/nvim"), 0o700))
	v.must(os.WriteFile(filepath.Join(v.home, ".config/nvim/init.lua"), []byte("os.exit(3)"), 0o600))

	self, err := os.Executable()
	v.must(err)
	command := exec.CommandContext(t.Context(), self, role)
	command.Dir = v.home
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + v.home, "TMPDIR=" + v.tmp, "TERM=xterm-256color",
		"PIVI_E2E_CACHE=" + tools.Cache, "PIVI_E2E_NVIM=" + tools.Nvim, "PIVI_E2E_PI=" + os.Getenv("PIVI_E2E_PI"),
	}
	master, err := pty.StartWithSize(command, &pty.Winsize{Cols: 80, Rows: 24})
	v.must(err)
	// Closing is a hang-up only if it interrupts the read, which takes a descriptor that does not block.
	fd, err := syscall.Dup(int(master.Fd()))
	v.must(err)
	syscall.CloseOnExec(fd)
	v.must(syscall.SetNonblock(fd, true))
	v.must(master.Close())
	v.process = command.Process
	v.fd = fd
	v.keyboard = os.NewFile(uintptr(fd), "terminal")
	t.Cleanup(func() { _ = v.keyboard.Close() })
	go func() { v.ended <- command.Wait() }()
	go v.display()
	go func() {
		_, _ = io.Copy(v.keyboard, v.emulator)
		_, _ = io.Copy(io.Discard, v.emulator)
	}()

	v.sees("Press Enter to send", "Fix it.", "idle · scripted/one")
	v.root = v.left()[0]
	return v
}

func (v *visit) must(err error) {
	v.Helper()
	if err != nil {
		v.Fatal(err)
	}
}

func (v *visit) display() {
	output := make([]byte, 64<<10)
	for {
		n, err := v.keyboard.Read(output)
		if err != nil {
			return
		}
		v.mu.Lock()
		_, _ = v.emulator.Write(output[:n])
		v.mu.Unlock()
		select {
		case v.drawn <- struct{}{}:
		default:
		}
	}
}

func (v *visit) types(keys string) {
	v.Helper()
	_, err := v.keyboard.WriteString(keys)
	v.must(err)
}

func (v *visit) sees(texts ...string) {
	v.Helper()
	deadline := time.After(waitLimit)
	for len(texts) > 0 {
		v.mu.Lock()
		screen := v.emulator.String()
		v.mu.Unlock()
		if strings.Contains(screen, texts[0]) {
			texts = texts[1:]
			continue
		}
		select {
		case <-v.drawn:
		case <-deadline:
			v.Fatalf("the screen does not show %q:\n%s", texts[0], screen)
		}
	}
}

func (v *visit) left() []string {
	paths, err := filepath.Glob(v.tmp + "/*")
	v.must(err)
	return paths
}

func (v *visit) processes() []procs.Process {
	alive, err := procs.Family{Mark: "PIVI_E2E_SANDBOX=" + v.root}.List()
	v.must(err)
	return alive
}

// endsCleanly returns how the demo exited.
func (v *visit) endsCleanly() (err error) {
	v.Helper()
	select {
	case err = <-v.ended:
	case <-time.After(waitLimit):
		v.Fatal("the demo has not ended")
	}
	if alive, left := v.processes(), v.left(); len(alive) > 0 || len(left) > 0 {
		v.Errorf("the demo left %v and %v", alive, left)
	}
	if inHome, _ := filepath.Glob(v.home + "/*"); len(inHome) != 1 {
		v.Errorf("the user's home now has %v", inHome)
	}
	return err
}

func TestFollowingTheHints(t *testing.T) {
	v := newVisit(t)
	v.mu.Lock()
	v.emulator.Resize(100, 60)
	v.mu.Unlock()
	// pty.Setsize would make the descriptor block again.
	v.must(unix.IoctlSetWinsize(v.fd, unix.TIOCSWINSZ, &unix.Winsize{Col: 100, Row: 60}))
	v.sees("prompt." + strings.Repeat(" ", 31) + ":qa quits")

	v.types("\r")
	v.sees("Fixed. Press Ctrl-W t", "✗ bash node cart.test.js", "✓ edit cart.js", "✓ bash node cart.test.js", "The tests pass", "7     sum += item.price * quantity;")
	v.types("\x17t")
	v.sees("Press u to undo")
	v.types("u")
	v.sees("Undone.", "5     sum += item.price;")
	v.types(":Pi ask What is a monad?\r")
	v.sees("The model in this demo is scripted", "for all keys", "○ idle")
	v.types(":Pi ask fix it\r")
	v.sees("Your buffer may differ", "Press u to undo")
	v.types(":Pi ask FIX IT\r")
	v.sees("is not in cart.js now", "Press u to undo")
	v.types("u:help pivi\r")
	v.sees("pivi runs Pi as a part")
	v.types(":qa\r")
	v.must(v.endsCleanly())
}

func TestEndingFromOutside(t *testing.T) {
	for name, end := range map[string]func(*visit) error{
		"hang-up": func(v *visit) error { return v.keyboard.Close() },
		"SIGTERM": func(v *visit) error { return v.process.Signal(syscall.SIGTERM) },
	} {
		t.Run(name, func(t *testing.T) {
			v := newVisit(t)
			v.types(":Pi bash tail -f cart.js\r")
			v.sees("● running")
			if len(v.processes()) == 0 {
				t.Fatal("the search for processes finds none of a live demo")
			}
			v.must(end(v))
			_ = v.endsCleanly() // Neovim's exit code after a signal is its own affair.
		})
	}
}
