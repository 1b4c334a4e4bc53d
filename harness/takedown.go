package harness

import (
	"context"
	"errors"
	"slices"
	"time"
)

const (
	leakGrace = 2 * time.Second
	// Neovim itself gives its jobs 2 s to end.
	maxQuitTime = 5 * time.Second
)

// Remains is what taking a world down found. The guards judge it. Wherever the harness could not
// tell, the list holds an entry that says so.
type Remains struct {
	// Pickers lists the vim.ui functions that were not put back, and answers that met no picker.
	Pickers []string
	// Faults are the errors that no step expected.
	Faults []Fault
	// Tools, Exits and Prompts are the failed calls, the ends of the editor or a Pi, and the
	// forbidden hit-enter prompts that no step expected.
	Tools, Exits, Prompts []Fault
	// Requests and Unused are what became of the script.
	Requests []Request
	Unused   []string
	// Leaks lists the processes that outlived the shutdown. They have been killed.
	Leaks    []string
	Settings []SettingsFile
	// Cleanup lists what had to be forced, or could not be removed.
	Cleanup []string
	// Clues are from just before the take-down.
	Clues []Clue
}

// Ending says how a scenario ended.
type Ending struct {
	// Failed skips the wait for work in flight.
	Failed bool
	// BeforeRemove, if set, is called while the sandbox's files are still there.
	BeforeRemove func(*Remains)
}

// Close takes the world down. It does every part, even if ctx has ended or a part fails.
// Afterwards Pis, Model, Screen and Timeline still answer.
func (w *World) Close(ctx context.Context, ending Ending) *Remains {
	remains := &Remains{}
	if !ending.Failed {
		w.finishWork(ctx)
	}
	ctx = context.WithoutCancel(ctx)
	// The scenario's last screen is the one to report, not what the take-down does to it.
	w.screenFrozen.Store(true)
	w.script.Freeze()
	remains.Requests, remains.Unused, remains.Clues = w.script.Requests(), w.script.Unused(), w.clues()
	results := len(w.ToolResults())

	talking := w.editor != nil && w.editor.prepareToLeave(ctx)
	w.ending, remains.Prompts = time.Now(), w.ForbiddenPrompts()
	w.lives.dismissLiving()
	w.stopPis(ctx)
	if talking {
		talking = w.editor.helper(ctx, nil, "farewell", "send") == nil
	}
	if w.editor != nil {
		w.editor.quit(ctx, talking, remains)
	}
	remains.Leaks = w.endLeaks(ctx)
	w.disconnect()
	w.witness.close()
	remains.Tools, remains.Exits = w.toolFaults(results), append(remains.Exits, w.piFaults()...)
	w.collectFaults(remains)
	remains.Settings = w.settingsAtTheEnd()
	if ending.BeforeRemove != nil {
		ending.BeforeRemove(remains)
	}
	if err := w.sandbox.remove(); err != nil {
		remains.Cleanup = append(remains.Cleanup, "the sandbox could not be removed: "+err.Error())
	}
	return remains
}

// finishWork lets what the last step set off run its course, so that the verdict does not depend
// on timing. A tool is waited for only if a reply is still to follow it.
func (w *World) finishWork(ctx context.Context) {
	// What never comes to rest is for the guards to report.
	_ = w.Wait(ctx, func(ctx context.Context) error {
		if w.editor != nil {
			w.editor.escape(ctx)
		}
		if len(w.script.Unused()) > 0 {
			return w.rest(ctx, settled)
		}
		return w.rest(ctx, paused)
	})
}

// prepareToLeave puts the pickers back, and reports whether the editor still answers.
func (e *Editor) prepareToLeave(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, e.world.config.Timeout)
	defer cancel()
	e.escape(ctx)
	return e.helper(ctx, nil, "farewell", "prepare") == nil
}

// stopPis leaves a Pi that ignores the request to the search for leaks.
func (w *World) stopPis(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, max(w.config.Timeout, DefaultTimeout))
	defer cancel()
	pis := w.Pis()
	for _, pi := range pis {
		pi.Stop()
	}
	w.changes.until(ctx, func() bool { return !slices.ContainsFunc(pis, (*Pi).Alive) })
	// What a plugin has to say of that must be said before errors count again.
	brief, cancel := context.WithTimeout(ctx, leakGrace)
	defer cancel()
	w.changes.until(brief, func() bool { return len(pis) == 0 || w.rest(brief, paused) == nil })
}

func (w *World) endLeaks(ctx context.Context) (leaks []string) {
	family := w.keeper.Family()
	grace, cancel := context.WithTimeout(ctx, leakGrace)
	defer cancel()
	w.changes.until(grace, func() bool {
		alive, err := family.List()
		leaks = nil
		for _, process := range alive {
			leaks = append(leaks, process.String())
		}
		if err != nil {
			leaks = append(leaks, "cannot tell: "+err.Error())
		}
		if len(leaks) == 0 && w.keeper.Occupied() {
			leaks = []string{"one that keeps changing its pid"}
		}
		return len(leaks) == 0
	})
	var killed error
	if len(leaks) > 0 {
		bounded, cancel := context.WithTimeout(ctx, DefaultTimeout)
		defer cancel()
		killed = family.Kill(bounded)
	}
	if err := errors.Join(killed, w.keeper.Close()); err != nil {
		leaks = append(leaks, "cannot tell: "+err.Error())
	}
	return leaks
}

// disconnect ends the world's goroutines. Every process is gone by now.
func (w *World) disconnect() {
	w.stopServing()
	bounded, cancel := context.WithTimeout(context.Background(), leakGrace)
	defer cancel()
	w.changes.until(bounded, func() bool {
		drained := w.editor == nil || isClosed(w.editor.client.Done())
		return drained && !slices.ContainsFunc(w.Pis(), func(pi *Pi) bool { return !pi.Gone() })
	})
	for _, pi := range w.Pis() {
		pi.Close()
	}
	if w.editor != nil {
		_ = w.editor.client.Close()
	}
	if tty := w.terminal.Load(); tty != nil {
		tty.Close()
	}
	for _, pipe := range w.pipes {
		_ = pipe.Close()
	}
}
