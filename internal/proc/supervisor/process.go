package supervisor

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/signal"
	"syscall"
	"time"

	"pivi/internal/proc/fdpass"
)

const (
	role         = "pivi-e2e-supervisor"
	ownerSocket  = 3
	killDeadline = 10 * time.Second
)

// Doing this in init lets every binary that links this package act as a supervisor, test binaries too.
func init() {
	if len(os.Args) != 3 || os.Args[1] != role {
		return
	}
	if err := supervise(os.Args[2]); err != nil {
		syscall.Exit(1)
	}
	// os.Exit would make a race-detector build linger for a second.
	syscall.Exit(0)
}

type request struct {
	spec Spec
	fds  []int
}

func supervise(mark string) error {
	if err := adoptOrphans(); err != nil {
		return err
	}
	conn, err := unixConn(os.NewFile(ownerSocket, "owner"))
	if err != nil {
		return err
	}
	served := serve(conn)
	if !reap(conn) && adoptsOrphans {
		return served
	}
	ctx, cancel := context.WithTimeout(context.Background(), killDeadline)
	defer cancel()
	if err := endAll(ctx, conn, mark); err != nil {
		return err
	}
	return served
}

// serve starts and reaps on one goroutine, so a start is always reported before its end.
func serve(conn *net.UnixConn) error {
	ended := make(chan os.Signal, 1)
	signal.Notify(ended, syscall.SIGCHLD)
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	requests := make(chan request)
	go receive(conn, requests)
	for {
		select {
		case <-ended:
			reap(conn)
		case received := <-stop:
			return fmt.Errorf("stopped by %v", received)
		case next, ok := <-requests:
			if !ok {
				return nil
			}
			_ = fdpass.Send(conn, handle(conn, next)) // A lost owner closes requests.
		}
	}
}

func receive(conn *net.UnixConn, requests chan<- request) {
	defer close(requests)
	for {
		var spec Spec
		fds, err := fdpass.Receive(conn, &spec)
		if err != nil {
			return
		}
		requests <- request{spec, fds}
	}
}

func handle(conn *net.UnixConn, next request) report {
	if len(next.spec.Argv) == 0 {
		return report{ChildCheck: true, Occupied: reap(conn)}
	}
	return spawn(next)
}

func spawn(next request) report {
	defer fdpass.Close(next.fds)
	files := make([]uintptr, len(next.fds))
	for i, fd := range next.fds {
		files[i] = uintptr(fd)
	}
	pid, err := syscall.ForkExec(next.spec.Argv[0], next.spec.Argv, &syscall.ProcAttr{
		Dir:   next.spec.Dir,
		Env:   next.spec.Env,
		Files: files,
		Sys:   &syscall.SysProcAttr{Setsid: true, Setctty: next.spec.Terminal},
	})
	if err != nil {
		return report{Error: fmt.Sprintf("start %s: %v", next.spec.Argv[0], err)}
	}
	return report{Pid: pid}
}

// reap reports the children that have ended, and says whether any is left.
func reap(conn *net.UnixConn) bool {
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, syscall.WNOHANG, nil)
		if pid <= 0 {
			return err == nil
		}
		_ = fdpass.Send(conn, report{Pid: pid, Ended: true, Status: status})
	}
}
