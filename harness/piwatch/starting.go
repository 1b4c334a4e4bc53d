package piwatch

import (
	"os"
	"regexp"
	"sync"
	"time"

	"pivi/internal/files/paths"
	"pivi/internal/proc/procs"
)

// launchTimeout bounds the wait for a command line that names pi and never runs it.
const launchTimeout = 3 * time.Second

// A process has no command line while it turns into another program.
var mayRunPi = regexp.MustCompile(`^$|(^|[\s/;&|("'])pi($|[\s;)"'])`)

// launchers knows the processes that stand between the editor and a Pi, such as a shell.
type launchers struct {
	// self is this program, which is also the shim.
	self string

	mu sync.Mutex
	// until is when the wait for each ends. It is the zero time once its Pi has started.
	until map[int]time.Time
}

func newLaunchers() (*launchers, error) {
	self, err := os.Executable()
	if err == nil {
		self, err = paths.Real(self)
	}
	return &launchers{self: self, until: map[int]time.Time{}}, err
}

// arrived ends the wait for a Pi, and for all that led to it.
func (l *launchers) arrived(pid int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for ; pid > 1; pid = procs.Parent(pid) {
		l.until[pid] = time.Time{}
	}
}

// pending reports whether the process is about to run pi.
func (l *launchers) pending(pid int) bool {
	if !mayRunPi.MatchString(procs.CommandLine(pid)) || !procs.Alive(pid) {
		return false
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, known := l.until[pid]; !known {
		l.until[pid] = time.Now().Add(launchTimeout)
	}
	return time.Now().Before(l.until[pid])
}

// IsStarting reports whether the process is on its way to a Pi that the watcher does not list yet.
// The shim is this program until it has registered and become Pi.
func (w *Watcher) IsStarting(pid int) bool {
	return w.launchers.pending(pid) || procs.Runs(pid, w.launchers.self)
}
