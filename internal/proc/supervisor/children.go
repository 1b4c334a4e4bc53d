package supervisor

import (
	"context"
	"errors"
	"net"
	"os"
	"syscall"

	"pivi/internal/proc/fdpass"
	"pivi/internal/proc/procs"
)

// A list of processes takes time to read, so it can miss one that keeps forking and exiting.
// The supervisor cannot: the kernel tells it whether it has a child.

// Occupied reports whether any process is still under the supervisor.
func (s *Supervisor) Occupied() bool {
	s.spawn.Lock()
	defer s.spawn.Unlock()
	// Close reports a supervisor that has gone.
	return fdpass.Send(s.conn, Spec{}) == nil && (<-s.started).occupied
}

// endAll ends all that is under the supervisor, and returns once it has no child.
func endAll(ctx context.Context, conn *net.UnixConn, mark string) error {
	for {
		killGroups()
		if err := (procs.Family{Ancestor: os.Getpid(), Mark: mark}).Kill(ctx); err != nil {
			return err
		}
		if !reap(conn) {
			return nil
		}
		if ctx.Err() != nil {
			return errors.New("a process could not be ended")
		}
	}
}

// killGroups kills the process group of each child, which also catches one that keeps forking.
// The group's id cannot be reused while that child is not yet reaped.
func killGroups() {
	for _, child := range procs.Children(os.Getpid()) {
		if group, err := syscall.Getpgid(child); err == nil && group > 1 && group != syscall.Getpgrp() {
			_ = syscall.Kill(-group, syscall.SIGKILL) // A group may have ended by itself.
		}
	}
}
