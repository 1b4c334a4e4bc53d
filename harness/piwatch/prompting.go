package piwatch

import (
	"context"
	"fmt"
	"slices"

	"pivi/internal/pi/model"
	"pivi/internal/proc/procs"
)

// Prompting calls send, and waits for an extension's command that it begins: until that ends, opens a dialog, has a
// reply of its own held, or waits for the run. A hold that was there before says nothing of it.
func (w *Watcher) Prompting(ctx context.Context, send func() error) error {
	earlier := len(w.log.entries("command"))
	requests := len(w.config.Script.Requests())
	err := send()
	if err == nil {
		err = w.config.Waiter.Wait(ctx, func(context.Context) error {
			streams, _ := w.config.Script.Streams()
			held := len(w.config.Script.Requests()) > requests && slices.ContainsFunc(streams, func(stream model.Stream) bool { return stream.Held })
			if command, open := w.openCommand(earlier); open && !held {
				return fmt.Errorf("the command /%s has not ended", command)
			}
			return nil
		})
	}
	if command, open := w.openCommand(earlier); err != nil && open {
		return fmt.Errorf("%w\nIf it waits for a later step, write: Pi starts the command \"/%s\"", err, command)
	}
	return err
}

// InCommand reports whether an extension's command has begun in that Pi, and not ended.
func (w *Watcher) InCommand(pid int) bool {
	return slices.ContainsFunc(w.log.unfinished(w.log.entries("command")), func(command entry) bool { return command.Pid == pid })
}

// openCommand leaves out so many of the first, and those of a Pi that has a dialog.
func (w *Watcher) openCommand(earlier int) (name string, found bool) {
	for _, command := range w.log.unfinished(w.log.entries("command")[earlier:]) {
		if link := w.LinkOf(command.Pid); procs.Alive(command.Pid) && (link == nil || !w.hasDialog(link)) {
			return command.Name, true
		}
	}
	return "", false
}
