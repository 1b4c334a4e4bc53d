package harness

import (
	"context"
	"errors"
	"fmt"

	"pivi/harness/wait"
)

// maxCancels is how often in a row a dialog is cancelled, before it is taken to come back for ever.
const maxCancels = 30

// ProgramHasTerminal is what a BackOuter says of a program that takes its time to end.
const ProgramHasTerminal = "a program that has Pi's terminal"

// ErrTrapped marks the failure of a dialog or a component that a user could not leave.
var ErrTrapped = errors.New("there is no way out")

// BackOuter is a target in which a user leaves what is open by keys.
type BackOuter interface {
	Target
	// BackOut describes what has the keys in place of the program itself, or returns "". If told to, it tries one way out.
	BackOut(ctx context.Context, leave bool) (open string, err error)
}

// unattended is the state of a world in which every dialog is cancelled.
type unattended struct{ cancels int }

// CancelEveryDialog makes a wait cancel each dialog of the scenario's own Pi, once that has been drawn. None counts as rest any more.
func (w *World) CancelEveryDialog() { w.unattended = &unattended{} }

// CancelsEveryDialog reports whether CancelEveryDialog has been called.
func (w *World) CancelsEveryDialog() bool { return w.unattended != nil }

// cancelDialog succeeds if none is open. settled means that one which is open waits for the user, as a loader does not.
func (w *World) cancelDialog(ctx context.Context, settled bool) error {
	leave := settled && w.unattended.cancels < maxCancels
	open, err := w.backOut(ctx, leave)
	switch {
	case err != nil:
		return err
	case open == "":
		w.unattended.cancels = 0
		return nil
	case leave && open != ProgramHasTerminal:
		w.unattended.cancels++
	case leave:
	case settled:
		return wait.Final(fmt.Errorf("%w: %s is still open after %d tries to cancel it", ErrTrapped, open, maxCancels))
	}
	return fmt.Errorf("%s is open", open)
}

func (w *World) backOut(ctx context.Context, leave bool) (open string, err error) {
	if targets := targetsThatAre[BackOuter](w); len(targets) > 0 {
		return targets[0].BackOut(ctx, leave)
	}
	pickers := w.pickers.Open()
	if len(pickers) == 0 {
		return "", nil
	}
	if leave {
		_, err = w.pickers.offer(answer{cancel: true}, false)
	}
	return fmt.Sprintf("the dialog %v", pickers[0].Picker), err
}
