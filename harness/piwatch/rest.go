package piwatch

import (
	"errors"
	"fmt"

	"pivi/harness/wait"
	"pivi/internal/pi/model"
	"pivi/internal/pi/shim"
)

// AtRest says why the model or a Pi is not at rest. The stamp grows with everything that they do.
func (w *Watcher) AtRest(rest wait.Rest) (stamp int, err error) {
	streams, version := w.config.Script.Streams()
	pis := w.withSpares()
	works := w.log.entries("work")
	unawaited := w.log.unfinished(works)
	// It grows at each start and each end, so that Pi is asked again after either.
	version += 2*len(works) - len(unawaited) + len(w.log.entries("wait")) + len(w.log.entries("wait over"))
	for _, stream := range streams {
		if !stream.Held {
			return 0, errors.New("the model is replying")
		} else if rest == wait.Idle {
			return 0, errors.New("the model is holding a reply")
		}
	}
	oneShots, err := w.oneShotsAtRest(streams)
	if err != nil {
		return 0, err
	}
	stamp = version + len(pis) + oneShots + len(w.actions) + w.terminalRecords()
	errs := []error{w.actionsAtRest(streams)}
	for _, pi := range w.Alive() {
		if rest != wait.Paused && len(streams) == 0 && w.Ends.shutsDown(pi.Pid) && !w.config.Asking() {
			errs = append(errs, fmt.Errorf("the Pi with pid %d has yet to quit, as an extension has told it to", pi.Pid))
		}
	}
	for _, pi := range pis {
		allowed := w.Pauses(rest, pi.Pid, streams, version)
		waits := w.waitsOf(pi.Pid)
		allowed.Hosted = hostedOf(waits)
		if w.settlesTrust(pi.Pid) && w.config.Asking() {
			// No record tells of a question that a host asks before Pi reads its input.
			allowed.Hosted = shim.Hosted{Open: true, Asks: "question of trust", Blocked: true}
		}
		allowed.Unawaited = firstUnawaited(pi.Pid, unawaited, waits)
		own, err := pi.Busy(allowed)
		if err == nil && !allowed.Hosted.Blocked && w.linkIsOnItsWay(pi.Pid) {
			err = errors.New("has yet to connect to the harness")
		}
		if stamp += own; err != nil {
			errs = append(errs, fmt.Errorf("the Pi with pid %d %w", pi.Pid, err))
		}
	}
	return stamp, errors.Join(errs...)
}

// Pauses says which pauses in one Pi's work count as this kind of rest, given the model's held replies.
func (w *Watcher) Pauses(rest wait.Rest, pid int, streams []model.Stream, version int) shim.Rest {
	allowed := shim.Rest{Dialog: rest >= wait.Settled, Tool: rest >= wait.Paused, Version: version}
	for _, stream := range streams {
		if stream.Pid == pid && stream.Held {
			allowed.Held = true
			allowed.Deltas = stream.Deltas
		} else if stream.Held && w.Ends.ledTo(pid, stream.Pid) {
			// A tool or a command waits for its subagent.
			allowed.Held = true
		}
	}
	return allowed
}
