// Package procs finds and ends the processes that belong to one sandbox, and no others.
package procs

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/shirou/gopsutil/v3/process"
)

// Process is a live process.
type Process struct {
	Pid     int
	Parent  int
	Command string
}

func (p Process) String() string { return fmt.Sprintf("pid %d: %s", p.Pid, p.Command) }

// Family is every process that descends from Ancestor or carries Mark, without Ancestor itself.
type Family struct {
	// Ancestor is a pid, or 0 to go by the mark alone.
	Ancestor int
	// Mark is a NAME=value entry of the environment.
	Mark string
}

// List returns the family's live members in order of pid. A zombie is not alive.
func (f Family) List() ([]Process, error) {
	pids, err := process.Pids()
	if err != nil {
		return nil, fmt.Errorf("list processes: %w", err)
	}
	children := map[int][]int{}
	parents := map[int]int{}
	var members []int
	for _, pid := range pids {
		candidate := &process.Process{Pid: pid}
		parent, err := parentOf(candidate)
		if err != nil {
			continue // It ended meanwhile.
		}
		parents[int(pid)] = parent
		children[parent] = append(children[parent], int(pid))
		if f.marks(candidate) {
			members = append(members, int(pid))
		}
	}
	if f.Ancestor != 0 {
		members = append(members, f.Ancestor)
	}
	var found []Process
	seen := map[int]bool{}
	for i := 0; i < len(members); i++ {
		pid := members[i]
		if seen[pid] {
			continue
		}
		seen[pid] = true
		members = append(members, children[pid]...)
		if pid != f.Ancestor && Alive(pid) {
			found = append(found, Process{Pid: pid, Parent: parents[pid], Command: command(pid)})
		}
	}
	slices.SortFunc(found, func(a, b Process) int { return a.Pid - b.Pid })
	return found, nil
}

// Kill ends every member, also those that appear meanwhile, and returns once none is left.
func (f Family) Kill(ctx context.Context) error {
	// A handle pins a process, and only one that is still a member after it was
	// pinned is signalled: a pid that another process has reused is safe.
	pinned := map[int]*os.Process{}
	defer func() {
		for _, handle := range pinned {
			_ = handle.Release()
		}
	}()
	for {
		members, err := f.List()
		if err != nil || len(members) == 0 {
			return err
		}
		if ctx.Err() != nil {
			return fmt.Errorf("could not end %v", members)
		}
		for _, member := range members {
			handle, known := pinned[member.Pid]
			if !known {
				pinned[member.Pid], _ = os.FindProcess(member.Pid) // It cannot fail on Unix.
			} else if err := handle.Kill(); errors.Is(err, os.ErrProcessDone) {
				_ = handle.Release()
				delete(pinned, member.Pid)
			}
		}
	}
}

func (f Family) marks(candidate *process.Process) bool {
	environment, err := candidate.Environ()
	return err == nil && f.Mark != "" && slices.Contains(environment, f.Mark)
}

// Children lists the children of a process, zombies too.
func Children(parent int) (children []int) {
	pids, _ := process.Pids() // List reports that error.
	for _, pid := range pids {
		if found, err := parentOf(&process.Process{Pid: pid}); err == nil && found == parent {
			children = append(children, int(pid))
		}
	}
	return children
}

// Alive reports whether the process exists and is not a zombie.
func Alive(pid int) bool {
	candidate := &process.Process{Pid: int32(pid)}
	status, err := candidate.Status()
	if err != nil {
		return false
	}
	if !slices.Contains(status, process.Zombie) {
		return true
	}
	// A process whose first thread has ended looks like a zombie while the others run.
	threads, err := candidate.NumThreads()
	return err == nil && threads > 1
}

// Runs reports whether the process is running the program at this real path.
func Runs(pid int, program string) bool {
	path, err := (&process.Process{Pid: int32(pid)}).Exe()
	return err == nil && path == program
}

// CommandLine is empty for a process that has none, or has ended.
func CommandLine(pid int) string {
	line, _ := (&process.Process{Pid: int32(pid)}).Cmdline()
	return line
}

// Parent is 0 for a process that has ended.
func Parent(pid int) int {
	parent, _ := parentOf(&process.Process{Pid: int32(pid)})
	return parent
}

func command(pid int) string {
	if line := CommandLine(pid); line != "" {
		return line
	}
	name, _ := (&process.Process{Pid: int32(pid)}).Name()
	return name
}

func parentOf(candidate *process.Process) (int, error) {
	parent, err := candidate.Ppid()
	return int(parent), err
}
