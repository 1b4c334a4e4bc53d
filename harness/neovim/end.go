package neovim

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"time"

	"pivi/harness"
	"pivi/harness/fault"
	"pivi/harness/wait"
)

// Neovim itself gives its jobs 2 s to end.
const maxQuitTime = 5 * time.Second

// quitKeys end in a command that quits, with any modifiers and a file.
var quitKeys = regexp.MustCompile(`(Z[ZQ]|(?i:<C-w>(q|<C-q>)))$|` +
	`(:|\||<Cmd>) *([a-z]+!? +)*(w?q(a(ll?)?)?|qu(it?)?|quita(ll?)?|x(a(ll?)?|it?)?|exit?)!?( [^|]*)?(?i:<CR>|<Enter>)?$`)

// noteKeys remembers whether the scenario itself has told the editor to quit.
func (e *Editor) noteKeys(keys string) {
	// A single key may answer "Save changes?".
	e.toldToQuit = quitKeys.MatchString(keys) || (e.toldToQuit && (answersPrompt(keys) || len(keys) == 1))
}

// ended reports whether Neovim has quit or died.
func (e *Editor) ended() bool {
	return wait.IsClosed(e.client.Done()) || wait.IsClosed(e.process.Done())
}

// running returns an error that says how Neovim ended, if it has.
func (e *Editor) running() error {
	if e.ended() {
		return e.endedError()
	}
	return nil
}

// Kill ends Neovim with SIGKILL, as a step of the scenario. The guards get its last state.
func (e *Editor) Kill(ctx context.Context) error {
	if err := e.helper(ctx, nil, "findings", "send"); err != nil {
		return err
	}
	e.world.Pis().Ends.AllowRunning()
	e.endExpected = true
	e.process.Kill()
	return e.awaitEnd(ctx)
}

// ExpectExit waits for Neovim to exit with this code. That end is then no fault.
func (e *Editor) ExpectExit(ctx context.Context, code int) error {
	if err := e.awaitEnd(ctx); err != nil {
		return err
	}
	if e.process.ExitCode() != code {
		return fmt.Errorf("expected the editor to end with exit code %d\nseen: %s", code, e.process.Status())
	}
	e.endExpected = true
	return nil
}

func (e *Editor) awaitEnd(ctx context.Context) error {
	return e.world.Wait(ctx, func(context.Context) error {
		if !wait.IsClosed(e.process.Done()) {
			return errors.New("the editor is still running")
		}
		return nil
	})
}

func (e *Editor) endedError() error {
	return wait.Final(errors.New("the editor has ended: " + e.howItEnded()))
}

func (e *Editor) howItEnded() string {
	status := "its channel is closed"
	if wait.IsClosed(e.process.Done()) {
		status = e.process.Status()
	}
	log, _ := os.ReadFile(e.errorLog()) // It only adds to the status.
	return strings.TrimSpace(status + "\n" + string(log))
}

// prepareToQuit puts the pickers back, and reports whether the editor still answers.
func (e *Editor) prepareToQuit(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, e.timeout)
	defer cancel()
	e.escape(ctx)
	return e.helper(ctx, nil, "findings", "prepare") == nil
}

// quit ends the editor: in an orderly way if it still answers, and else by force.
func (e *Editor) quit(ctx context.Context, answers bool, found *harness.Findings) {
	bounded, cancel := context.WithTimeout(ctx, maxQuitTime)
	defer cancel()
	if answers {
		// As keys, since a request would swallow what the hooks throw. A second quit would cut the first one's short.
		_ = e.client.Notify("nvim_input", `<C-\><C-N><Cmd>if v:exiting is v:null | qall! | endif<CR>`)
	}
	early := !answers && e.ended()
	gone := (answers || early) && e.world.Changes().Until(bounded, func() bool {
		e.dismiss(bounded)
		return wait.IsClosed(e.process.Done())
	})
	switch {
	case !gone && answers:
		found.Cleanup = append(found.Cleanup, fmt.Sprintf("the editor had not quit %v after :qall!, and was killed", maxQuitTime))
	case !gone:
		found.Cleanup = append(found.Cleanup, "the editor did not answer, and was killed")
	case e.endExpected || (e.process.ExitCode() == 0 && (e.toldToQuit || !early)):
	case early:
		found.Exits = append(found.Exits, fault.Fault{Source: "the editor ended", Text: e.howItEnded(), At: e.process.EndedAt()})
	default:
		found.Exits = append(found.Exits, fault.Fault{Source: "the editor failed to quit cleanly", Text: e.howItEnded()})
	}
	if !gone {
		e.process.Kill()
	}
}
