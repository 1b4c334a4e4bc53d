package soak

import (
	"fmt"

	"pivi/harness/neovim"
	"pivi/harness/wait"
)

// rest waits until a step has had all its effects: Pi has ended, is idle, or waits for a held reply or a review.
func (w *walk) rest() {
	atRest := func() error {
		// An aborted command's review holds up only the next run.
		isLateReview := w.now.Sheet && w.now.State == "idle"
		if w.now.State == "starting" || (w.now.State == "running") != w.busy() && !isLateReview {
			return fmt.Errorf("pivi is %s, and a held reply or a review is awaited: %t", w.now.State, w.busy())
		}
		return scriptUsed(w.World)
	}
	for range 2 {
		w.until(w.paused)
		w.until(atRest)
	}
	if !w.now.Awaited && !w.commandWaits() {
		w.Must(w.Settle(w.t.Context()))
		w.until(atRest)
	}
}

// paused also allows a run that waits for the review of an aborted command. No tool runs then, so the harness takes it
// to be at work.
func (w *walk) paused() error {
	err := w.AtRest(w.t.Context(), wait.Paused)
	if err != nil && w.now.Sheet && err.Error() == fmt.Sprintf("the Pi with pid %d is in a run", w.sessionPi().Pid) {
		return neovim.In(w.World.World).AtRest(w.t.Context(), wait.Paused)
	}
	return err
}
