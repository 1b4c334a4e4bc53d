package piwatch

import (
	"fmt"
	"slices"
	"sync"

	"pivi/harness/sandbox"
	"pivi/internal/proc/procs"
)

// Setup is what a scenario gives to the Pis that start from now on.
type Setup struct {
	sandbox *sandbox.Sandbox
	ends    *Ends

	mu    sync.Mutex
	flags []string
	// late describes what was given while a Pi ran, and has reached none since.
	late []string
	// refused describes what the harness has kept from a Pi.
	refused []string
}

// Setenv sets a variable, or with an empty value removes it.
func (s *Setup) Setenv(name, value string) {
	s.sandbox.Setenv(name, value)
	s.given(fmt.Sprintf("the environment variable %q", name))
}

// SetFlags replaces the flags of every Pi that is no subagent.
func (s *Setup) SetFlags(flags []string) {
	s.given(fmt.Sprintf("the flags %q", flags))
	s.mu.Lock()
	defer s.mu.Unlock()
	s.flags = flags
}

func (s *Setup) given(what string) {
	if slices.ContainsFunc(s.ends.processes(), func(pi *process) bool { return procs.Alive(pi.pid) }) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.late = append(s.late, what+", as Pi was already running: put the step before its start, or restart it")
	}
}

// takeUp returns the flags for a Pi that starts now.
func (s *Setup) takeUp(pi *process) []string {
	if pi.subagent {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.late = nil
	return s.flags
}

func (s *Setup) dropped(what string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refused = append(s.refused, what)
}

// Unused describes what reached no Pi.
func (s *Setup) Unused() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Concat(s.refused, s.late)
}
