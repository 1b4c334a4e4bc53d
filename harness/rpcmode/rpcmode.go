// Package rpcmode is the target that is Pi in RPC mode, with no editor: the harness itself is its client.
package rpcmode

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"pivi/harness"
	"pivi/harness/piwatch"
	"pivi/harness/sandbox"
	"pivi/harness/wait"
	"pivi/internal/pi/model"
	"pivi/internal/pi/pirpc"
	"pivi/internal/proc/procs"
	"pivi/internal/term/screen"
)

// Target is a world's Pi with no editor.
type Target struct {
	world *harness.World
	// process and client are nil until it is first needed.
	process *sandbox.Program
	client  *pirpc.Client
}

// In returns the world's Pi with no editor. It starts nothing.
func In(world *harness.World) *Target { return harness.TargetOf(world, newTarget) }

func newTarget(world *harness.World) *Target {
	t := &Target{world: world}
	world.Errors().AddSource(t.extensionErrors)
	return t
}

// Started reports whether Pi has been started.
func (t *Target) Started() bool { return t.process != nil }

// Ready starts Pi if need be, and fails once it has ended.
func (t *Target) Ready(context.Context) error {
	if !t.Started() {
		return t.start()
	}
	if !procs.Alive(t.process.Pid) {
		return wait.Final(fmt.Errorf("%w\n%s", pirpc.ErrClosed, t.pi().Stderr()))
	}
	return nil
}

func (t *Target) start() (err error) {
	t.world.Timeline().MarkAction()
	argv := slices.Concat(t.world.Pis().Tools().Pi, []string{"--mode", "rpc"})
	if t.process, err = t.world.Sandbox().Programs.Start(argv, os.DevNull); err != nil {
		return err
	}
	t.world.Pis().Ends.Watch(t.process.Pid)
	// A dialog can come before New has returned, and its answer needs the client.
	connected := make(chan struct{})
	defer close(connected)
	t.client = pirpc.New(t.process.Stdout, t.process.Stdin, func(record pirpc.Record) {
		if record.IsDialog() {
			<-connected
			t.openDialog(record)
		}
	})
	return nil
}

// pi is empty until the process has come through the shim.
func (t *Target) pi() *piwatch.Pi { return cmp.Or(t.world.Pis().Find(t.process.Pid), new(piwatch.Pi)) }

// Send takes only a prompt, which during a run is a steer. It returns once Pi has taken it, has
// opened a dialog for it, or has ended over it, which the exit guard judges.
func (t *Target) Send(ctx context.Context, input harness.Input) error {
	text, ok := input.(harness.Prompt)
	if !ok {
		return fmt.Errorf("a Pi with no editor takes no %T", input)
	}
	first := !t.Started()
	if first {
		if err := t.start(); err != nil {
			return err
		}
	}
	// Each prompt is a turn of its own, unless the one before is paused.
	if err := t.world.WaitForRest(ctx, wait.Paused); err != nil {
		return err
	}
	// A Pi that dies as it starts is for the exit guard to report.
	if !first {
		if err := t.Ready(ctx); err != nil {
			return err
		}
	}
	t.world.Timeline().MarkAction()
	return t.prompt(ctx, string(text))
}

func (t *Target) prompt(ctx context.Context, text string) error {
	callCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	result := make(chan error, 1)
	go func() {
		_, err := t.client.Call(callCtx, "prompt", pirpc.Fields{"message": text, "streamingBehavior": "steer"})
		result <- err
		t.world.Changes().Fire()
	}()
	var refusal error
	err := t.world.Wait(ctx, func(context.Context) error {
		streams, _ := t.world.Model().Streams()
		held := slices.ContainsFunc(streams, func(stream model.Stream) bool { return stream.Held })
		switch {
		case len(result) > 0:
			refusal = <-result
		case t.isNewestPrompt(text) && (held || len(t.world.Pickers().Open()) > 0):
		default:
			return errors.New("no answer to the prompt has come from Pi")
		}
		return nil
	})
	if errors.Is(refusal, pirpc.ErrClosed) {
		return t.world.Wait(ctx, func(context.Context) error {
			if !wait.IsClosed(t.process.Done()) {
				return refusal
			}
			return nil
		})
	}
	return errors.Join(err, refusal)
}

// isNewestPrompt reports whether the newest prompt to reach Pi has this text.
func (t *Target) isNewestPrompt(text string) bool {
	for _, record := range slices.Backward(t.pi().Records()) {
		if record.ToPi && record.Type == "prompt" {
			return pirpc.Parse(record.Line).Text() == text
		}
	}
	return false
}

// Screen has no rows.
func (t *Target) Screen() screen.Frame { return screen.Frame{} }

// AtRest covers what the world's watcher of Pis cannot see: the start, and a dialog on its way to the pickers.
func (t *Target) AtRest(context.Context, wait.Rest) error {
	switch {
	case !t.Started():
	case t.pi().Pid == 0 && !wait.IsClosed(t.process.Done()):
		return errors.New("a Pi is starting")
	case len(t.pi().Dialogs()) > len(t.world.Pickers().Open()):
		return errors.New("a dialog is opening")
	}
	return nil
}

// Close has nothing left to do, since the world stops every Pi in RPC mode.
func (t *Target) Close(context.Context, *harness.Findings) {}

// UserCommands asks for the commands, skills and templates of the user's own configuration.
func (t *Target) UserCommands(ctx context.Context) ([]string, error) {
	if err := t.Ready(ctx); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, t.world.Config().Timeout)
	defer cancel()
	data, err := t.client.Call(ctx, "get_commands", nil)
	if err != nil {
		return nil, fmt.Errorf("%w\n%s", err, t.pi().Stderr())
	}
	return piwatch.UserCommands(data)
}

// extensionErrors counts them all as shown, since no editor stands between Pi and the scenario.
func (t *Target) extensionErrors(context.Context) (messages []string, _ error) {
	if t.Started() {
		for _, thrown := range t.world.Pis().ExtensionErrors() {
			messages = append(messages, thrown.Message)
		}
	}
	return messages, nil
}

// openDialog shows a dialog of Pi's as a picker.
func (t *Target) openDialog(dialog pirpc.Record) {
	t.world.Pickers().Add(&harness.OpenPicker{
		Picker: harness.PickerOf(dialog),
		Pid:    t.process.Pid,
		StillOpen: func() bool {
			return slices.ContainsFunc(t.pi().Dialogs(), func(open pirpc.Record) bool { return string(open.ID) == string(dialog.ID) })
		},
		Respond: func(choice *harness.Choice) {
			fields := pirpc.Fields{"cancelled": true}
			if choice != nil && dialog.Method == "confirm" {
				fields = pirpc.Fields{"confirmed": choice.Index == 0}
			} else if choice != nil {
				fields = pirpc.Fields{"value": choice.Text}
			}
			_ = t.client.Send("extension_ui_response", dialog.ID, fields) // A Pi that has ended asks nothing.
		},
	})
}
