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
	var remains Remains
	w.lives.dismissLiving()
	old.quit(ctx, !old.Ended() && old.prepareToLeave(ctx), &remains)
	err := w.Wait(ctx, func(context.Context) error {
		if !isClosed(old.client.Done()) || slices.ContainsFunc(w.Pis(), (*Pi).Alive) {
			return errors.New("the editor, or a Pi of its, has not ended")
		}
		return nil
	})
	if err != nil {
		return err
	}
	w.collectFaults(&remains)
	problems := slices.Concat(remains.Cleanup, remains.Pickers)
	for _, fault := range slices.Concat(remains.Exits, remains.Faults) {
		problems = append(problems, fault.String())
	}
	if len(problems) > 0 {
		return fmt.Errorf("before the restart: %s", strings.Join(problems, "; "))
	}
	_ = old.client.Close() // Its other end is gone.
	w.editor = nil
	_, err = w.Editor(ctx)
	return err
}
