package harness

import (
	"context"
	"slices"
	"time"

	"pivi/harness/fault"
	"pivi/harness/wait"
)

// reactionTimeout bounds the wait for what a plugin does when its Pi has been stopped.
const reactionTimeout = 2 * time.Second

// Ending says how a scenario ended.
type Ending struct {
	// Failed skips the wait for work in flight.
	Failed bool
	// BeforeRemove, if set, is called while the sandbox's files are still there.
	BeforeRemove func(*Findings)
}

// Close takes the world down. It does every part, even if ctx has ended or a part fails.
// Afterwards Pis, Model, Screen and Timeline still answer.
func (w *World) Close(ctx context.Context, ending Ending) *Findings {
	if !ending.Failed {
		w.finishWork(ctx)
	}
	ctx = context.WithoutCancel(ctx)
	w.model.Freeze()
	found := &Findings{Requests: w.model.Requests(), Unused: append(w.model.Unused(), w.pis.Setup.Unused()...), Clues: w.clues()}
	found.Unanswered = w.sandbox.UnansweredCalls()
	toolResults := len(w.pis.Calls.Results())

	for _, target := range targetsThatAre[ClosePreparer](w) {
		target.BeforeClose(ctx, found)
	}
	w.network.LastLook()
	w.timeline.takeDown = time.Now()
	w.stopPis(ctx)
	for _, target := range targetsThatAre[Target](w) {
		target.Close(ctx, found)
	}
	found.Leaks = w.sandbox.Programs.EndAll(ctx)
	w.pis.Close(ctx)

	found.Network = w.network.Close()
	found.Tools = w.pis.Calls.Faults(toolResults)
	found.Exits = append(found.Exits, w.pis.Ends.Faults()...)
	found.Errors = append(found.Errors, w.errors.OfExtensions()...)
	offline := func(each fault.Fault) bool { return w.network.Excuses(each.Text) }
	found.Errors = slices.DeleteFunc(found.Errors, offline)
	found.Tools = slices.DeleteFunc(found.Tools, offline)
	found.Pickers = append(found.Pickers, w.pickers.UnusedAnswers()...)
	found.Settings = w.sandbox.Settings.Files()
	if ending.BeforeRemove != nil {
		ending.BeforeRemove(found)
	}
	if err := w.sandbox.Remove(); err != nil {
		found.Cleanup = append(found.Cleanup, "the sandbox could not be removed: "+err.Error())
	}
	return found
}

// finishWork lets what the last step set off run its course, so that the verdict does not depend
// on timing. A tool is waited for only if a reply is still to follow it.
func (w *World) finishWork(ctx context.Context) {
	// What never comes to rest is for the guards to report.
	_ = w.Wait(ctx, func(ctx context.Context) error {
		for _, target := range targetsThatAre[Modal](w) {
			target.Escape(ctx)
		}
		if len(w.model.Unused()) > 0 {
			return w.AtRest(ctx, wait.Settled)
		}
		return w.AtRest(ctx, wait.Paused)
	})
}

// stopPis leaves a Pi that ignores the request to the search for leaks.
func (w *World) stopPis(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, max(w.config.Timeout, DefaultTimeout))
	defer cancel()
	w.pis.Stop(ctx)
	// A plugin may report that its Pi has gone, and must have done so before the editor counts errors again.
	ctx, cancel = context.WithTimeout(ctx, reactionTimeout)
	defer cancel()
	w.changes.Until(ctx, func() bool { return len(w.pis.All()) == 0 || w.AtRest(ctx, wait.Paused) == nil })
}
