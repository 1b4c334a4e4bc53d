package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"pivi/internal/proc/procs"
)

// stopCodes are Pi's exit codes after SIGHUP, SIGINT and SIGTERM.
var stopCodes = []int{129, 130, 143}

// life is one Pi, of any mode.
type life struct {
	pid int
	// lineage is the Pi and the processes that led to it.
	lineage []int
	// dismissed means that something was entitled to end it. expected means that a step has asked for its end.
	dismissed, expected bool
}

// lives knows who asked which Pi to end.
type lives struct {
	mu  sync.Mutex
	all []*life
	// watched are the processes whose signals from the editor are all known.
	watched map[int]bool
}

func (l *lives) began(pid int) {
	born := &life{pid: pid}
	for ; pid > 1; pid = procs.Parent(pid) {
		born.lineage = append(born.lineage, pid)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.all = append(l.all, born)
}

func (l *lives) watch(pid int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.watched[pid] = true
}

func (l *lives) dismiss(chosen func(*life) bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, each := range l.all {
		each.dismissed = each.dismissed || chosen(each)
	}
}

// signalled takes the pid of a process, or of its group, that the editor or a step has sent a signal.
func (l *lives) signalled(pid int) {
	l.dismiss(func(each *life) bool { return slices.Contains(each.lineage, max(pid, -pid)) })
}

// dismissLiving is for when their owner goes.
func (l *lives) dismissLiving() { l.dismiss(func(each *life) bool { return procs.Alive(each.pid) }) }

// piEnd is how a Pi ended.
type piEnd struct {
	*life
	// code is -1 for a Pi that had no time to tell.
	code  int
	at    time.Time
	fault bool
	pi    *Pi
	// lastWords are the error that it died of, or else the end of its stderr.
	lastWords string
}

func (e piEnd) String() string {
	if e.code < 0 {
		return fmt.Sprintf("pid %d was killed", e.pid)
	}
	return fmt.Sprintf("pid %d exited with code %d", e.pid, e.code)
}

// piEnds returns those that no step has expected yet.
func (w *World) piEnds() (ends []piEnd) {
	w.lives.mu.Lock()
	all := slices.Clone(w.lives.all)
	w.lives.mu.Unlock()
	for _, each := range all {
		if each.expected || procs.Alive(each.pid) {
			continue
		}
		end := piEnd{life: each, code: -1, pi: w.rpcPi(each.pid)}
		if end.pi != nil {
			end.at, end.lastWords = end.pi.LastHeard(), end.pi.EndOfStderr()
		}
		for _, exit := range w.witness.of(each.pid, "exit") {
			end.code, end.at, end.lastWords = exit.Code, exit.time(), cmp.Or(end.lastWords, exit.Text)
		}
		for _, crash := range w.witness.of(each.pid, "crash") {
			end.lastWords = crash.Text
		}
		end.fault = w.wentWrong(end)
		ends = append(ends, end)
	}
	return ends
}

func (w *World) wentWrong(end piEnd) bool {
	w.lives.mu.Lock()
	asked, watched := end.dismissed || (end.pi != nil && end.pi.WasStopped()), w.lives.watched[end.pid]
	w.lives.mu.Unlock()
	requests := slices.DeleteFunc(w.script.Requests(), func(request Request) bool { return request.Pid != end.pid })
	switch {
	case len(w.witness.of(end.pid, "unheard")) > 0:
		// Pi dies of a write to a reader that has gone, if that comes before it sees its input end.
		return false
	case end.code == 0:
		return end.pi != nil && !asked
	case slices.Contains(stopCodes, end.code):
		return watched && !asked
	case end.code < 0:
		// Until Pi is up it has no handler for the SIGTERM of a jobstop(), which cannot be watched.
		return !asked && (watched || len(requests) > 0 || (end.pi != nil && end.pi.HasAnswered()))
	case end.pi != nil:
		return true
	}
	// Print mode passes a provider's error on as its exit code, and the script's own guard sees to that.
	refused := len(requests) > 0 && (requests[len(requests)-1].Reply == nil || requests[len(requests)-1].Reply.Failure != "")
	return !asked && !refused
}

func (w *World) piFaults() (faults []Fault) {
	for _, end := range w.piEnds() {
		if end.fault {
			faults = append(faults, Fault{Source: "a Pi ended", Text: strings.TrimSpace(end.String() + "\n" + end.lastWords), At: end.at})
		}
	}
	return faults
}

// ExpectPiEnd waits for the end of a Pi that no step has asked for yet, with a code that fits, which is
// -1 for one that was killed. That end is then no fault.
func (w *World) ExpectPiEnd(ctx context.Context, how string, fits func(code int) bool) error {
	return w.Wait(ctx, func(ctx context.Context) error {
		ends := w.piEnds()
		at := slices.IndexFunc(ends, func(end piEnd) bool { return end.fault && fits(end.code) })
		// An earlier, orderly end must not stand in for one that is about to come.
		orderly := slices.IndexFunc(ends, func(end piEnd) bool { return fits(end.code) })
		if at < 0 && orderly >= 0 && w.rest(ctx, paused) == nil && len(ends) == len(w.piEnds()) {
			at = orderly
		}
		if at < 0 {
			return fmt.Errorf("expected a Pi to end %s\nseen: the ends %q", how, ends)
		}
		ends[at].expected = true
		return nil
	})
}

// KillPi sends SIGKILL to the newest Pi in RPC mode that is alive, as a step of the scenario.
func (w *World) KillPi() error {
	for _, pi := range slices.Backward(w.Pis()) {
		if pi.Alive() {
			w.acting()
			w.lives.signalled(pi.Pid)
			return pi.Kill()
		}
	}
	return errors.New("no Pi is running")
}
