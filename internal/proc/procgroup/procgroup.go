// Package procgroup runs a program in a process group that cannot outlive this process.
package procgroup

import (
	"context"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"
)

// Program is a running program, with all that it starts in its group.
type Program struct {
	// Exited is closed once the program and its group are gone.
	Exited <-chan struct{}
	err    error
	kill   func()
}

// Start runs cmd until it exits, ctx ends or End is called.
func Start(ctx context.Context, cmd *exec.Cmd) (*Program, error) {
	// The group's leader only waits for its input to close, which even a SIGKILL of this process does.
	leader := exec.Command("/bin/sh", "-c", "read _; kill -s KILL 0")
	leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := leader.StdinPipe(); err != nil {
		return nil, err
	}
	if err := leader.Start(); err != nil {
		return nil, err
	}
	// The group's id cannot be reused before the leader is reaped.
	kill := sync.OnceFunc(func() {
		_ = syscall.Kill(-leader.Process.Pid, syscall.SIGKILL)
		_ = leader.Wait()
	})
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: leader.Process.Pid}
	cmd.WaitDelay = time.Second // a child of the program may hold its output open
	if err := cmd.Start(); err != nil {
		kill()
		return nil, err
	}
	exited := make(chan struct{})
	program := &Program{Exited: exited, kill: kill}
	stop := context.AfterFunc(ctx, kill)
	go func() {
		defer close(exited)
		program.err = cmd.Wait()
		stop()
		kill()
	}()
	return program, nil
}

// End kills the group, and returns what exec.Cmd.Wait said of the program.
func (p *Program) End() error {
	p.kill()
	<-p.Exited
	return p.err
}

// Tail is a writer that keeps the end of a program's output. Read it once the program has exited.
type Tail struct{ kept []byte }

func (t *Tail) Write(data []byte) (int, error) {
	const most = 2000
	t.kept = append(t.kept, data[max(0, len(data)-most):]...)
	t.kept = t.kept[max(0, len(t.kept)-most):]
	return len(data), nil
}

// Quote returns the output as indented lines to follow a message, or nothing if there was none.
func (t *Tail) Quote() string {
	text := strings.TrimSpace(string(t.kept))
	if text == "" {
		return ""
	}
	return "; it printed:\n    " + strings.ReplaceAll(text, "\n", "\n    ")
}
