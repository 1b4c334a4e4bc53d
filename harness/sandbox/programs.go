package sandbox

import (
	"context"
	"errors"
	"net"
	"os"
	"sync"
	"time"

	"pivi/harness/fault"
	"pivi/harness/wait"
	"pivi/internal/proc/procs"
	"pivi/internal/proc/supervisor"
)

const (
	// leakGrace is how long a process has to end by itself before it counts as a leak.
	leakGrace   = 2 * time.Second
	killTimeout = 10 * time.Second
)

// Programs are a sandbox's processes, and the sockets on which the harness serves them.
type Programs struct {
	sandbox    *Sandbox
	changes    *wait.Signal
	supervisor *supervisor.Supervisor
	listeners  []net.Listener
	serving    sync.WaitGroup
	releases   []func()
	servers    servers
}

// Program is a process, with this side of its standard input and output.
type Program struct {
	*supervisor.Process
	Stdin, Stdout *os.File
}

func newPrograms(s *Sandbox, changes *wait.Signal) (*Programs, error) {
	started, err := supervisor.Start(mark(s.Root()), changes.Fire)
	return &Programs{sandbox: s, changes: changes, supervisor: started}, err
}

func (p *Programs) spec(argv []string) supervisor.Spec {
	return supervisor.Spec{Argv: argv, Env: p.sandbox.Environ(), Dir: p.sandbox.Project()}
}

// Start starts a program in the project. Its standard error goes to the file errorLog.
func (p *Programs) Start(argv []string, errorLog string) (*Program, error) {
	stderr, err := os.Create(errorLog)
	if err != nil {
		return nil, err
	}
	defer func() { _ = stderr.Close() }()
	theirInput, stdin, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = theirInput.Close() }()
	stdout, theirOutput, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, stdin.Close())
	}
	defer func() { _ = theirOutput.Close() }()
	p.releases = append(p.releases, func() {
		_ = stdin.Close()
		_ = stdout.Close()
	})
	process, err := p.supervisor.Spawn(p.spec(argv), theirInput, theirOutput, stderr)
	if err != nil {
		return nil, err
	}
	return &Program{Process: process, Stdin: stdin, Stdout: stdout}, nil
}

// StartInTerminal starts a program in the project, on a pseudo-terminal's device. closeTerminal is
// called when the sandbox is removed, also if the program did not start.
func (p *Programs) StartInTerminal(argv []string, device *os.File, closeTerminal func()) (*supervisor.Process, error) {
	p.releases = append(p.releases, closeTerminal)
	spec := p.spec(argv)
	spec.Terminal = true
	return p.supervisor.Spawn(spec, device, device, device)
}

// Serve handles each connection on a goroutine of its own, until EndAll closes them and the listener.
func (p *Programs) Serve(listener net.Listener, handle func(net.Conn)) {
	p.listeners = append(p.listeners, listener)
	p.serving.Go(func() {
		var conns []net.Conn
		for {
			conn, err := listener.Accept()
			if err != nil {
				break
			}
			conns = append(conns, conn)
			p.serving.Go(func() { handle(conn) })
		}
		for _, conn := range conns {
			_ = conn.Close()
		}
	})
}

// List gives what has been started and is still running, in order of pid.
func (p *Programs) List() ([]procs.Process, error) { return p.supervisor.Family().List() }

// EndAll kills and returns the processes that do not end by themselves, and stops serving.
func (p *Programs) EndAll(ctx context.Context) (leaks []string) {
	leaks = p.findLeaks(ctx)
	var killed error
	if len(leaks) > 0 {
		bounded, cancel := context.WithTimeout(ctx, killTimeout)
		defer cancel()
		killed = p.supervisor.Family().Kill(bounded)
	}
	if err := errors.Join(killed, p.supervisor.Close()); err != nil {
		leaks = append(leaks, fault.CannotTell+": "+err.Error())
	}
	for _, listener := range p.listeners {
		_ = listener.Close()
	}
	p.servers.close()
	p.serving.Wait()
	return leaks
}

func (p *Programs) findLeaks(ctx context.Context) (leaks []string) {
	ctx, cancel := context.WithTimeout(ctx, leakGrace)
	defer cancel()
	p.changes.Until(ctx, func() bool {
		alive, err := p.List()
		leaks = nil
		for _, process := range alive {
			leaks = append(leaks, process.String())
		}
		if err != nil {
			leaks = append(leaks, fault.CannotTell+": "+err.Error())
		}
		if len(leaks) == 0 && p.supervisor.Occupied() {
			leaks = []string{"one that keeps changing its pid"}
		}
		return len(leaks) == 0
	})
	return leaks
}

func (p *Programs) release() {
	for _, release := range p.releases {
		release()
	}
}
