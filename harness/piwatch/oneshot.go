package piwatch

import (
	"fmt"
	"slices"

	"pivi/internal/pi/model"
	"pivi/internal/proc/procs"
)

// isOneShot reports whether these arguments make Pi answer one prompt and exit.
func isOneShot(args []string) bool {
	mode := slices.Index(args, "--mode") + 1
	return slices.Contains(args, "-p") || slices.Contains(args, "--print") || (mode > 0 && mode < len(args) && args[mode] == "json")
}

func (w *Watcher) oneShotPids() []int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.oneShots)
}

// oneShotsAtRest returns a stamp that grows as each starts and ends. Such a Pi sends the harness
// no records, so it is in flight until it has ended, unless its reply is held.
func (w *Watcher) oneShotsAtRest(streams []model.Stream) (stamp int, err error) {
	for _, pid := range w.oneShotPids() {
		stamp++
		if !procs.Alive(pid) {
			stamp++
		} else if !slices.ContainsFunc(streams, func(stream model.Stream) bool { return stream.Pid == pid }) {
			err = fmt.Errorf("the Pi with pid %d has not finished printing its answer", pid)
		}
	}
	return stamp, err
}
