package piterm

import (
	"context"
	"errors"
	"fmt"
	"syscall"
	"time"

	"pivi/internal/proc/procs"
)

// component is the title that ../piwatch/node/dialogs.ts gives to one of ctx.ui.custom.
const component = "a component"

// waysOut are the keys that a user tries in turn: Escape twice, q and Ctrl-C.
var waysOut = []string{"\x1b", "\x1b", "q", "\x03"}

// stay is how long something has had the keys, and how many were tried on it.
type stay struct {
	what  string
	since time.Time
	tries int
}

// BackOut presses a key that should close what has the keys. A loader, and a program that has the terminal, may end by
// themselves, and get half a wait for that.
func (t *Target) BackOut(ctx context.Context, leave bool) (open string, err error) {
	p := t.pi.Load()
	if p == nil || p.ended() {
		return "", nil
	}
	state, err := p.catchUp(ctx)
	lent := errors.Is(err, errElsewhere) && p.isLent()
	switch {
	case lent:
		open = "a program that has Pi's terminal"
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
	patient := time.Since(t.stay.since) < t.world.Config().Timeout/2
	switch {
	case open == "" || patient && (lent || !leave):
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
