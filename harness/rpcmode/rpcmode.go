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
func (t *Target) Ready(ctx context.Context) error {
	if !t.Started() {
		return t.start(ctx)
	}
	if !procs.Alive(t.process.Pid) {
		return wait.Final(fmt.Errorf("%w\n%s", pirpc.ErrClosed, t.pi().Stderr()))
	}
	return nil
}

// Quit closes Pi's input, and waits for its end.
func (t *Target) Quit(ctx context.Context) error {
	if err := t.world.WaitForRest(ctx, wait.Paused); err != nil {
		return err
	}
	if err := t.Ready(ctx); err != nil {
		return err
	}
	t.world.Timeline().MarkAction()
	t.stop()
	return t.world.Wait(ctx, func(context.Context) error {
		if !wait.IsClosed(t.process.Done()) || !t.pi().Gone() {
			return errors.New("the Pi has not quit")
		}
		return nil
	})
}

// stop first aborts a run that waits at a dialog, and cancels that.
func (t *Target) stop() {
	// Each of these fails only if Pi has ended already.
	for _, dialog := range t.pi().DialogsOfRun() {
		_ = t.client.Send("abort", nil, nil)
		_ = t.client.Send("extension_ui_response", dialog.ID, pirpc.Fields{"cancelled": true})
	}
	_ = t.client.Close()
}

// BeforeClose stops a Pi that would not stop without its client.
func (t *Target) BeforeClose(context.Context, *harness.Findings) {
	if t.Started() && len(t.pi().DialogsOfRun()) > 0 {
		t.world.Pis().Ends.AllowRunning()
		t.stop()
	}
}

// Restart returns once the new Pi is up.
func (t *Target) Restart(ctx context.Context) error {
	if procs.Alive(t.process.Pid) {
		if err := t.Quit(ctx); err != nil {
			return err
		}
	}
	return t.start(ctx, t.world.Pis().ResumeArguments(t.process.Pid)...)
}

func (t *Target) start(ctx context.Context, arguments ...string) error {
	if err := t.spawn(arguments); err != nil {
		return err
	}
	return t.world.WaitForStart(ctx)
}

func (t *Target) spawn(arguments []string) (err error) {
	t.world.Timeline().MarkAction()
	argv := slices.Concat(t.world.Pis().Tools().Pi, []string{"--mode", "rpc"}, arguments)
	if t.process, err = t.world.Sandbox().Programs.Start(argv, os.DevNull); err != nil {
		return err
	}
	t.world.Pis().Ends.Watch(t.process.Pid)
	// A dialog can come before New has returned, and its answer needs the client.
	connected := make(chan struct{})
	defer close(connected)
	pid := t.process.Pid
	var client *pirpc.Client
	client = pirpc.New(t.process.Stdout, t.process.Stdin, func(record pirpc.Record) {
		if record.IsDialog() {
			<-connected
			t.openDialog(t.world.Pis().Find(pid), client, record)
		}
	})
	t.client = client
	return nil
}

// pi is empty until the process has come through the shim.
func (t *Target) pi() *piwatch.Pi { return cmp.Or(t.world.Pis().Find(t.process.Pid), new(piwatch.Pi)) }

// Send takes a shell command, or a prompt, which during a run is a steer. It returns once Pi has taken it, has
// opened a dialog for it, or has ended over it, which the exit guard judges.
func (t *Target) Send(ctx context.Context, input harness.Input) error {
	var send func() error
	switch input := input.(type) {
	case harness.Prompt:
		send = func() error {
			return t.call(ctx, "prompt", pirpc.Fields{"message": input, "streamingBehavior": "steer"})
		}
	case harness.Shell:
		send = func() error { return t.call(ctx, "bash", pirpc.Fields{"command": input}) }
	default:
		return fmt.Errorf("a Pi with no editor takes no %T", input)
	}
	first := !t.Started()
	if first {
		if err := t.start(ctx); err != nil {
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
	return send()
}

func (t *Target) call(ctx context.Context, command string, fields pirpc.Fields) error {
	before := t.countSent(command)
	callCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	result := make(chan error, 1)
	go func() {
		_, err := t.client.Call(callCtx, command, fields)
		result <- err
		t.world.Changes().Fire()
	}()
	var refusal error
	answered := false
	err := t.world.Wait(ctx, func(context.Context) error {
		streams, _ := t.world.Model().Streams()
		held := slices.ContainsFunc(streams, func(stream model.Stream) bool { return stream.Held })
		switch {
		case len(result) > 0:
			refusal = <-result
			answered = true
		case t.countSent(command) > before && (held || len(t.world.Pickers().Open()) > 0 || t.world.Pis().Hosts(t.process.Pid)):
		default:
			return fmt.Errorf("no answer to the %s has come from Pi", command)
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
	if err == nil && !answered {
		// The hold or the dialog may be an older one, and Pi may not have read the command yet.
		return t.world.WaitForRest(ctx, wait.Paused)
	}
	return errors.Join(err, refusal)
}

// countSent counts the commands of a type that have reached Pi.
func (t *Target) countSent(command string) (count int) {
	for _, record := range t.pi().Records() {
		if record.ToPi && record.Type == command {
			count++
		}
	}
	return count
}

// Screen has no rows.
func (t *Target) Screen() screen.Frame { return screen.Frame{} }

// AtRest covers what the world's watcher of Pis cannot see: the start, and a dialog on its way to the pickers.
func (t *Target) AtRest(context.Context, wait.Rest) error {
	switch {
	case !t.Started():
	case t.pi().Pid == 0 && !wait.IsClosed(t.process.Done()):
		return errors.New("a Pi is starting")
	case !wait.IsClosed(t.process.Done()) && len(t.pi().Dialogs()) > len(t.world.Pickers().Open()):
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
func (t *Target) openDialog(pi *piwatch.Pi, client *pirpc.Client, dialog pirpc.Record) {
	t.world.Pickers().Add(&harness.OpenPicker{
		Picker: harness.PickerOf(dialog),
		Pid:    pi.Pid,
		StillOpen: func() bool {
			return pi.Alive() && slices.ContainsFunc(pi.Dialogs(), func(open pirpc.Record) bool { return string(open.ID) == string(dialog.ID) })
		},
		Respond: func(choice *harness.Choice) {
			fields := pirpc.Fields{"cancelled": true}
			if choice != nil && dialog.Method == "confirm" {
				fields = pirpc.Fields{"confirmed": choice.Index == 0}
			} else if choice != nil {
				fields = pirpc.Fields{"value": choice.Text}
			}
			_ = client.Send("extension_ui_response", dialog.ID, fields) // A Pi that has ended asks nothing.
		},
	})
}
