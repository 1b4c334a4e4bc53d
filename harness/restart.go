package harness

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// RestartEditor quits Neovim and starts another in the same sandbox.
// The guards see only the last editor, so what they would hold against this one is an error here.
func (w *World) RestartEditor(ctx context.Context) error {
	if w.editor == nil || w.config.Terminal {
		return errors.New("only an editor that has started, and is not in a terminal, can be restarted")
	}
	old := w.editor
	problems := old.quit(ctx, !old.Ended() && old.prepareToLeave(ctx))
	err := w.Wait(ctx, func(context.Context) error {
		if !isClosed(old.client.Done()) || slices.ContainsFunc(w.Pis(), (*Pi).Alive) {
			return errors.New("the editor, or a Pi of its, has not ended")
		}
		return nil
	})
	if err != nil {
		return err
	}
	var remains Remains
	w.collectFaults(&remains)
	for _, fault := range remains.Faults {
		problems = append(problems, fault.Source+": "+fault.Text)
	}
	if problems = append(problems, remains.Pickers...); len(problems) > 0 {
		return fmt.Errorf("before the restart: %s", strings.Join(problems, "; "))
	}
	_ = old.client.Close() // Its other end is gone.
	w.editor = nil
	_, err = w.Editor(ctx)
	return err
}
