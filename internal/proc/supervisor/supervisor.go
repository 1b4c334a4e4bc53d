// Package supervisor runs a scenario's programs under a process of their own.
//
// The supervisor is this same binary, started again. It adopts every orphan below it, so ancestry
// names whatever a scenario left behind, and it ends them all when its owner goes away.
package supervisor

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"pivi/internal/proc/fdpass"
	"pivi/internal/proc/procs"
)

// Spec says what to start. With no Argv it asks whether the supervisor has a child.
type Spec struct {
	Argv []string
	Env  []string
	Dir  string
	// Terminal makes the child's standard input, a pseudo-terminal, its controlling terminal.
	Terminal bool
}

// report is the answer to a Spec or, with Ended set, news of a process that was reaped.
type report struct {
	Pid    int
	Error  string
	Ended  bool
	Status syscall.WaitStatus
	// ChildCheck marks the answer to a Spec with no Argv.
	ChildCheck, Occupied bool
}

// Process is a child of the supervisor.
type Process struct {
	Pid    int
	handle *os.Process
	done   chan struct{}
	status syscall.WaitStatus
	ended  time.Time
}

// Done is closed once the process has ended, or the supervisor has.
func (p *Process) Done() <-chan struct{} { return p.done }

// Status says how the process ended. It is valid after Done.
func (p *Process) Status() string {
	if p.status.Signaled() {
		return "signal: " + p.status.Signal().String()
	}
	return fmt.Sprintf("exit code %d", p.status.ExitStatus())
}

// ExitCode is -1 for a process that a signal ended. It is valid after Done.
func (p *Process) ExitCode() int { return p.status.ExitStatus() }

// EndedAt is valid after Done.
func (p *Process) EndedAt() time.Time { return p.ended }

// Signal does nothing to a process that has ended.
func (p *Process) Signal(signal os.Signal) { _ = p.handle.Signal(signal) }

// Kill sends SIGKILL.
func (p *Process) Kill() { _ = p.handle.Kill() }

type started struct {
	process  *Process
	err      error
	occupied bool
}

// Supervisor is the owner's handle on a supervisor process.
type Supervisor struct {
	command *exec.Cmd
	conn    *net.UnixConn
	mark    string
	spawn   sync.Mutex
	started chan started
}

// Start starts a supervisor. mark is the NAME=value entry that its programs carry in their
// environment. reaped is called whenever one of its children or adopted orphans has ended.
func Start(mark string, reaped func()) (*Supervisor, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	ours, theirs, err := socketPair()
	if err != nil {
		return nil, err
	}
	defer func() { _ = theirs.Close() }()
	conn, err := unixConn(ours)
	if err != nil {
		return nil, err
	}
	command := &exec.Cmd{
		Path:       self,
		Args:       []string{self, role, mark},
		Env:        []string{},
		Dir:        "/",
		ExtraFiles: []*os.File{theirs},
		// A session of its own keeps a terminal's Ctrl-C away from the scenario.
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	if err := command.Start(); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	s := &Supervisor{command: command, conn: conn, mark: mark, started: make(chan started, 1)}
	go s.listen(reaped)
	return s, nil
}

// Spawn starts a program with these files as its standard streams. They stay open on this side.
func (s *Supervisor) Spawn(spec Spec, stdin, stdout, stderr *os.File) (*Process, error) {
	s.spawn.Lock()
	defer s.spawn.Unlock()
	if err := fdpass.Send(s.conn, spec, stdin, stdout, stderr); err != nil {
		return nil, fmt.Errorf("start %s: %w", spec.Argv[0], err)
	}
	answer, ok := <-s.started
	if !ok {
		return nil, fmt.Errorf("start %s: the scenario's supervisor process has ended", spec.Argv[0])
	}
	return answer.process, answer.err
}

// Family is everything that was started under the supervisor.
func (s *Supervisor) Family() procs.Family {
	return procs.Family{Ancestor: s.command.Process.Pid, Mark: s.mark}
}

// Close ends the supervisor and all that is still under it. An error means that the supervisor had
// already ended or failed, so a process may still be running.
func (s *Supervisor) Close() error {
	_ = s.conn.CloseWrite()
	err := s.command.Wait()
	_ = s.conn.Close()
	for range s.started {
		continue // The channel closes when the listener has returned.
	}
	if err != nil {
		return fmt.Errorf("the scenario's supervisor process failed: %w", err)
	}
	return nil
}

func (s *Supervisor) listen(reaped func()) {
	running := map[int]*Process{}
	defer func() {
		for _, process := range running {
			close(process.done)
		}
		close(s.started)
	}()
	for {
		var news report
		if _, err := fdpass.Receive(s.conn, &news); err != nil {
			return
		}
		switch {
		case news.Ended:
			if process := running[news.Pid]; process != nil {
				delete(running, news.Pid)
				process.status = news.Status
				process.ended = time.Now()
				close(process.done)
			}
			reaped()
		case news.ChildCheck:
			s.started <- started{occupied: news.Occupied}
		case news.Error != "":
			s.started <- started{err: errors.New(news.Error)}
		default:
			handle, _ := os.FindProcess(news.Pid) // It cannot fail on Unix.
			running[news.Pid] = &Process{Pid: news.Pid, handle: handle, done: make(chan struct{})}
			s.started <- started{process: running[news.Pid]}
		}
	}
}

func socketPair() (ours, theirs *os.File, err error) {
	// The lock keeps another goroutine's fork from inheriting the pair.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fds, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, err
	}
	syscall.CloseOnExec(fds[0])
	syscall.CloseOnExec(fds[1])
	return os.NewFile(uintptr(fds[0]), "supervisor"), os.NewFile(uintptr(fds[1]), "owner"), nil
}

// unixConn turns the file into a connection, and closes the file.
func unixConn(file *os.File) (*net.UnixConn, error) {
	defer func() { _ = file.Close() }()
	conn, err := net.FileConn(file)
	if err != nil {
		return nil, err
	}
	unix, ok := conn.(*net.UnixConn)
	if !ok {
		return nil, errors.Join(errors.New("not a Unix socket"), conn.Close())
	}
	return unix, nil
}
