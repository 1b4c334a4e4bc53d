package harness

import (
	"context"
	"errors"
	"fmt"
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
	// Requests and Unused are what became of the script.
	Requests []Request
	Unused   []string
	// Leaks lists the processes that outlived the shutdown. They have been killed.
	Leaks    []string
	Settings []SettingsFile
	// Cleanup lists what had to be forced, or could not be removed.
	Cleanup []string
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
	remains.Requests, remains.Unused = w.script.Requests(), w.script.Unused()

	talking := w.editor != nil && w.editor.prepareToLeave(ctx)
	w.stopPis(ctx)
	if talking {
		talking = w.editor.helper(ctx, nil, "farewell", "send") == nil
	}
	if w.editor != nil {
		remains.Cleanup = w.editor.quit(ctx, talking)
	}
	remains.Leaks = w.endLeaks(ctx)
	w.disconnect()
	w.collectFaults(remains)
	for _, file := range w.settings {
		file.After = readState(file.Path)
		remains.Settings = append(remains.Settings, file)
	}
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

// escape backs out of whatever makes the editor wait for a key.
func (e *Editor) escape(ctx context.Context) {
	for {
		now, err := e.mode(ctx)
		if err != nil || !now.Blocking {
			return
		}
		if now.isPrompt() {
			e.dismiss(ctx)
		} else {
			_ = e.input(ctx, "<Esc>") // The next look at the mode fails too.
		}
	}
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
}

// quit asks the editor to quit, and kills it if it does not.
func (e *Editor) quit(ctx context.Context, talking bool) (forced []string) {
	bounded, cancel := context.WithTimeout(ctx, maxQuitTime)
	defer cancel()
	if talking {
		// A second quit would cut the first one's hooks short. One that takes effect is never answered.
		_ = e.call(bounded, 0, "nvim_command", nil, "if v:exiting is v:null | qall! | endif")
	}
	if talking || e.Ended() {
		select {
		case <-e.process.Done():
			return nil
		case <-bounded.Done():
		}
	}
	e.process.Kill()
	if talking {
		return []string{fmt.Sprintf("the editor had not quit %v after :qall!, and was killed", maxQuitTime)}
	}
	return []string{"the editor did not answer, and was killed"}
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

func (w *World) collectFaults(remains *Remains) {
	words := &farewell{}
	if w.editor != nil {
		words = w.editor.lastWords()
	}
	if words == nil {
		cause := "the editor ended or hung before it could be asked"
		remains.Faults = []Fault{{Source: "cannot tell", Text: cause}}
		words = &farewell{pickers: []string{"cannot tell: " + cause}}
	}
	remains.Pickers = slices.Concat(words.pickers, w.pickers.unusedAnswers())
	for _, failure := range words.failures {
		remains.Faults = append(remains.Faults, Fault{Source: "the plugin reported a failure", Text: failure})
	}
	remains.Faults = append(remains.Faults, w.unexpected(words.errors)...)
}
