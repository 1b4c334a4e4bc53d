package piwatch

import (
	"errors"
	"fmt"

	"pivi/harness/wait"
	"pivi/internal/pi/shim"
)

// AtRest says why the model or a Pi is not at rest. The stamp grows with everything that they do.
func (w *Watcher) AtRest(rest wait.Rest) (stamp int, err error) {
	streams, version := w.config.Script.Streams()
	pis := w.All()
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
	stamp = version + len(pis) + oneShots
	var errs []error
	for _, pi := range pis {
		allowed := shim.Rest{Dialog: rest >= wait.Settled, Tool: rest >= wait.Paused, Version: version}
		for _, stream := range streams {
			if stream.Pid == pi.Pid {
				allowed.Held = true
				allowed.Deltas = stream.Deltas
			}
		}
		own, err := pi.Busy(allowed)
		if stamp += own; err != nil {
			errs = append(errs, fmt.Errorf("the Pi with pid %d %w", pi.Pid, err))
		}
	}
	return stamp, errors.Join(errs...)
}
