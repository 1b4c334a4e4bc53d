package keeper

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
	role         = "pivi-e2e-keeper"
	ownerSocket  = 3
	killDeadline = 10 * time.Second
)

// Taking the role here makes every binary that links this package a keeper, test binaries too.
func init() {
	if len(os.Args) != 3 || os.Args[1] != role {
		return
	}
	if err := keep(os.Args[2]); err != nil {
		syscall.Exit(1)
	}
	// os.Exit would make a race-detector build linger for a second.
	syscall.Exit(0)
}

type order struct {
	spec Spec
	fds  []int
}

func keep(mark string) error {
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
	if err := clearOut(ctx, conn, mark); err != nil {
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
	orders := make(chan order)
	go receive(conn, orders)
	for {
		select {
		case <-ended:
			reap(conn)
		case received := <-stop:
			return fmt.Errorf("stopped by %v", received)
		case next, ok := <-orders:
			if !ok {
				return nil
			}
			_ = fdpass.Send(conn, obey(conn, next)) // A lost owner closes orders.
		}
	}
}

func receive(conn *net.UnixConn, orders chan<- order) {
	defer close(orders)
	for {
		var spec Spec
		fds, err := fdpass.Receive(conn, &spec)
		if err != nil {
			return
		}
		orders <- order{spec, fds}
	}
}

func obey(conn *net.UnixConn, next order) report {
	if len(next.spec.Argv) == 0 {
		return report{Census: true, Occupied: reap(conn)}
	}
	return spawn(next)
}

func spawn(next order) report {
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
