package harness

import "pivi/internal/proc/procs"

// Process is a live process: its Pid, Parent and Command.
type Process = procs.Process

// Processes lists what the world has started and is still running, in order of pid.
func (w *World) Processes() ([]Process, error) { return w.keeper.Family().List() }
