package piterm

import (
	"context"
	"errors"
	"fmt"
	"syscall"
	"time"

	"pivi/harness"
	"pivi/internal/proc/procs"
)

// component is the title that ../piwatch/node/dialogs.ts gives to one of ctx.ui.custom.
const component = "a component"

// waysOut are the keys that a user tries in turn: Escape twice, q and Ctrl-C.
var waysOut = []string{"\x1b", "\x1b", "q", "\x03"}

// programsWayOut is Ctrl-D for a shell, and q for a pager. Any other program is hung up on.
const programsWayOut = "\x04q"

// stay is how long something has had the keys, and how many were tried on it.
type stay struct {
	what  string
	since time.Time
	tries int
}

// BackOut presses a key that should close what has the keys. A loader, and a program that has the terminal, may end by
// themselves, and get a third of a wait for that.
func (t *Target) BackOut(ctx context.Context, leave bool) (open string, err error) {
	p := t.pi.Load()
	if p == nil || p.ended() {
		return "", nil
	}
	state, err := p.catchUp(ctx)
	lent := errors.Is(err, errElsewhere) && p.isLent()
	switch {
	case lent:
		open = harness.ProgramHasTerminal
	case err != nil:
		return "", err
	case !state.EditorHasKeys:
		if open = component; len(state.Dialogs) > 0 && state.Dialogs[len(state.Dialogs)-1] != component {
			open = fmt.Sprintf("the dialog %q", state.Dialogs[len(state.Dialogs)-1])
		}
	case len(state.Dialogs) > 0 && t.world.Pis().InCommand(p.process.Pid):
		open = "an overlay that is hidden or takes no keys, while its command waits for it,"
	}
	if open != t.stay.what {
		t.stay = stay{what: open, since: time.Now()}
	}
	stayed := time.Since(t.stay.since)
	patience := t.world.Config().Timeout / 3
	switch {
	case open == "" || stayed < patience && (lent || !leave):
	case lent && t.stay.tries == 0:
		t.stay.tries++
		err = p.tty.Write(ctx, programsWayOut)
	case lent && stayed < 2*patience:
	case lent:
		for _, child := range procs.Children(p.process.Pid) {
			_ = syscall.Kill(child, syscall.SIGHUP) // It may just have ended.
		}
	case leave || state.Loading:
		key := waysOut[t.stay.tries%len(waysOut)]
		if state.EditorHasKeys {
			// Pi's editor would quit at Ctrl-C.
			key = waysOut[0]
		}
		t.stay.tries++
		err = p.tty.Write(ctx, key)
	}
	return open, err
}
