package piwatch

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"pivi/harness/fault"
	"pivi/harness/wait"
	"pivi/internal/pi/model"
	"pivi/internal/proc/procs"
)

// stopCodes are Pi's exit codes after SIGHUP, SIGINT and SIGTERM.
var stopCodes = []int{129, 130, 143}

// Ends knows which Pis were asked to end, and so which ends are faults.
type Ends struct {
	log    *monitorLog
	script *model.Script
	waiter wait.Waiter
	find   func(pid int) *Pi

	mu  sync.Mutex
	all []*process
	// watched are the processes whose parent reports every signal that it sends them.
	watched map[int]bool
	// terminals are the Pis that the scenario runs in a terminal.
	terminals map[int]bool
	// signalled are the processes that were sent a signal. Word of that can come before word that one is a Pi.
	signalled map[int]bool
	// mayShutDown means that an extension's ctx.shutdown() counts as asking.
	mayShutDown bool
}

func newEnds(log *monitorLog, script *model.Script, waiter wait.Waiter, find func(pid int) *Pi) *Ends {
	return &Ends{
		log: log, script: script, waiter: waiter, find: find,
		watched: map[int]bool{}, terminals: map[int]bool{}, signalled: map[int]bool{},
	}
}

// process is one Pi, of any mode.
type process struct {
	pid  int
	args []string
	// subagent means that another Pi led to it.
	subagent bool
	// ancestry is its pid, and those of the processes that led to it.
	ancestry []int
	// asked means that something has asked it to end.
	asked bool
	// expected means that a step has seen its end.
	expected bool
}

func (e *Ends) started(pid int, args []string) *process {
	pi := &process{pid: pid, args: args}
	for ; pid > 1; pid = procs.Parent(pid) {
		pi.ancestry = append(pi.ancestry, pid)
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	pi.subagent = slices.ContainsFunc(e.all, func(other *process) bool { return slices.Contains(pi.ancestry, other.pid) })
	pi.asked = e.signalled[pi.pid]
	e.all = append(e.all, pi)
	return pi
}

func (e *Ends) processes() []*process {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.all)
}

func (e *Ends) ledTo(ancestor, pid int) bool {
	return slices.ContainsFunc(e.processes(), func(pi *process) bool { return pi.pid == pid && slices.Contains(pi.ancestry, ancestor) })
}

// WatchTerminal is Watch for a Pi in the scenario's terminal, which like one in RPC mode must not end unasked.
func (e *Ends) WatchTerminal(pid int) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.watched[pid] = true
	e.terminals[pid] = true
}

func (e *Ends) inTerminal(pid int) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.terminals[pid]
}

// Describe says how a Pi has ended, with its last words.
func (e *Ends) Describe(pid int) string {
	found := e.endOf(&process{pid: pid})
	return strings.TrimSpace(found.String() + "\n" + found.output)
}

// Watch promises that Signalled will be told of each signal that this process gets from its parent.
func (e *Ends) Watch(pid int) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.watched[pid] = true
}

// Signalled takes the pid of a process, or of its group, that the editor or a step has sent a signal.
func (e *Ends) Signalled(pid int) {
	pid = max(pid, -pid)
	e.mu.Lock()
	e.signalled[pid] = true
	e.mu.Unlock()
	e.markAsked(func(pi *process) bool { return slices.Contains(pi.ancestry, pid) })
}

// AllowRunning counts every Pi that is alive as asked to end. It is for when their owner quits.
func (e *Ends) AllowRunning() { e.markAsked(func(pi *process) bool { return procs.Alive(pi.pid) }) }

// AllowShutdown counts a Pi as asked to end if an extension has called ctx.shutdown() in it.
func (e *Ends) AllowShutdown() { e.mayShutDown = true }

// ShutDown reports whether that holds for the newest Pi that is no subagent, or a command has quit it as a user's does.
func (e *Ends) ShutDown() bool {
	if !e.mayShutDown {
		return false
	}
	for _, pi := range slices.Backward(e.processes()) {
		if !pi.subagent {
			_, quit := e.log.last(pi.pid, "quit")
			return quit || e.shutsDown(pi.pid)
		}
	}
	return false
}

func (e *Ends) shutsDown(pid int) bool {
	if !e.mayShutDown {
		return false
	}
	_, called := e.log.last(pid, "shutdown")
	return called
}

func (e *Ends) markAsked(chosen func(*process) bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, pi := range e.all {
		pi.asked = pi.asked || chosen(pi)
	}
}

// end is how a Pi ended.
type end struct {
	*process
	// code is -1 for a Pi that was killed before it could log one.
	code    int
	at      time.Time
	isFault bool
	// rpc is nil for a Pi in another mode.
	rpc *Pi
	// output is the error that it crashed with, or else the end of its stderr.
	output string
}

func (e end) String() string {
	if e.code < 0 {
		return fmt.Sprintf("pid %d was killed", e.pid)
	}
	return fmt.Sprintf("pid %d exited with code %d", e.pid, e.code)
}

// unexpected returns the ends that no step has seen yet.
func (e *Ends) unexpected() (ends []end) {
	for _, pi := range e.processes() {
		if !pi.expected && !procs.Alive(pi.pid) {
			ends = append(ends, e.endOf(pi))
		}
	}
	return ends
}

func (e *Ends) endOf(pi *process) end {
	found := end{process: pi, code: -1, rpc: e.find(pi.pid)}
	if found.rpc != nil {
		found.at = found.rpc.LastHeard()
		found.output = Said{Log: found.rpc.Stderr()}.EndOfLog()
	}
	// Both the preload and the monitor log an exit, and only the preload knows the output.
	for _, exit := range e.log.entries("exit") {
		if exit.Pid == pi.pid {
			found.code = exit.Code
			found.at = exit.time()
			found.output = cmp.Or(found.output, ansi.Strip(exit.Text))
		}
	}
	if crash, crashed := e.log.last(pi.pid, "crash"); crashed {
		found.output = crash.Text
	}
	found.isFault = e.isFault(found)
	return found
}

func (e *Ends) isFault(end end) bool {
	_, quit := e.log.last(end.pid, "quit")
	quit = quit || e.shutsDown(end.pid)
	e.mu.Lock()
	asked := end.asked || quit || (end.rpc != nil && end.rpc.WasStopped())
	watched := e.watched[end.pid]
	lasting := end.rpc != nil || e.terminals[end.pid]
	e.mu.Unlock()
	requests := slices.DeleteFunc(e.script.Requests(), func(request model.Request) bool { return request.Pid != end.pid })
	_, lostReader := e.log.last(end.pid, "broken pipe")
	switch {
	case lostReader:
		// Pi dies of a write to a reader that has gone, if that comes before it sees its input end.
		return false
	case end.code == 0:
		return lasting && !asked
	case slices.Contains(stopCodes, end.code):
		return watched && !asked
	case end.code < 0:
		// Until Pi is up it has no handler for the SIGTERM of a jobstop(), which cannot be watched.
		return !asked && (watched || len(requests) > 0 || (end.rpc != nil && end.rpc.HasAnswered()))
	case lasting:
		return true
	}
	// Print mode passes a provider's error on as its exit code, and the script's own guard sees to that.
	refused := len(requests) > 0 && (requests[len(requests)-1].Reply == nil || requests[len(requests)-1].Reply.Fails())
	return !asked && !refused
}

// Faults returns the ends that nothing asked for and no step expected.
func (e *Ends) Faults() (faults []fault.Fault) {
	for _, end := range e.unexpected() {
		if end.isFault {
			faults = append(faults, fault.Fault{Source: "a Pi ended", Text: strings.TrimSpace(end.String() + "\n" + end.output), At: end.at})
		}
	}
	return faults
}

// Expect waits for the end of a Pi that no step has seen yet, with a code that fits, which is
// -1 for one that was killed. That end is then no fault.
func (e *Ends) Expect(ctx context.Context, how string, fits func(code int) bool) error {
	return e.waiter.Wait(ctx, func(ctx context.Context) error {
		ends := e.unexpected()
		at := slices.IndexFunc(ends, func(end end) bool { return end.isFault && fits(end.code) })
		// An earlier, orderly end must not stand in for one that is about to come.
		orderly := slices.IndexFunc(ends, func(end end) bool { return fits(end.code) })
		if at < 0 && orderly >= 0 && e.waiter.AtRest(ctx, wait.Paused) == nil && len(ends) == len(e.unexpected()) {
			at = orderly
		}
		if at < 0 {
			return fmt.Errorf("expected a Pi to end %s\nseen: the ends %q", how, ends)
		}
		ends[at].expected = true
		return nil
	})
}
