package neovim

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pivi/harness"
	"pivi/harness/wait"
)

// Restart quits Neovim and starts another in the same sandbox.
// The guards see only the last editor, so what they would hold against this one is an error here.
func (t *Target) Restart(ctx context.Context) error {
	old := t.editor
	if old == nil || t.world.Config().Terminal {
		return errors.New("only an editor that has started, and is not in a terminal, can be restarted")
	}
	var found harness.Findings
	t.world.Pis().Ends.AllowRunning()
	old.quit(ctx, !old.ended() && old.prepareToQuit(ctx), &found)
	err := t.world.Wait(ctx, func(context.Context) error {
		if !wait.IsClosed(old.client.Done()) || len(t.world.Pis().Running()) > 0 {
			return errors.New("the editor, or a Pi of its, has not ended")
		}
		return nil
	})
	if err != nil {
		return err
	}
	old.addFindings(&found)
	problems := slices.Concat(found.Cleanup, found.Pickers, t.world.Pickers().UnusedAnswers())
	for _, fault := range slices.Concat(found.Exits, found.Errors, t.world.Errors().OfExtensions()) {
		problems = append(problems, fault.String())
	}
	if len(problems) > 0 {
		return fmt.Errorf("before the restart: %s", strings.Join(problems, "; "))
	}
	_ = old.client.Close() // Its other end is gone.
	t.editor = nil
	_, err = t.Editor(ctx)
	return err
}
