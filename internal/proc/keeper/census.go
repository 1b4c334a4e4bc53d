package keeper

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
// The keeper cannot: the kernel tells it whether it has a child.

// Occupied reports whether any process is still under the keeper.
func (k *Keeper) Occupied() bool {
	k.spawn.Lock()
	defer k.spawn.Unlock()
	// Close reports a keeper that has gone.
	return fdpass.Send(k.conn, Spec{}) == nil && (<-k.started).occupied
}

// clearOut ends all that is under the keeper, and returns once it has no child.
func clearOut(ctx context.Context, conn *net.UnixConn, mark string) error {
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

// killGroups ends the process group of each child, which no fork outruns. A child that is not yet
// reaped keeps its group's number from going to a stranger.
func killGroups() {
	for _, child := range procs.Children(os.Getpid()) {
		if group, err := syscall.Getpgid(child); err == nil && group > 1 && group != syscall.Getpgrp() {
			_ = syscall.Kill(-group, syscall.SIGKILL) // A group may have ended by itself.
		}
	}
}
