package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"

	"pivi/internal/pi/model"
	"pivi/internal/pi/pirpc"
	"pivi/internal/pi/shim"
	"pivi/internal/proc/procs"
)

type (
	// Pi is one Pi that was started in RPC mode: its Pid, Args, Records and Stderr.
	Pi = shim.Child
	// Record is a line that went to a Pi or came from it.
	Record = shim.Record
)

// Pis returns every Pi that there has been, oldest first.
func (w *World) Pis() []*Pi {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.pis)
}

// rpcPi is nil for a Pi in another mode.
func (w *World) rpcPi(pid int) *Pi {
	for _, pi := range w.Pis() {
		if pi.Pid == pid {
			return pi
		}
	}
	return nil
}

func (w *World) acceptShim(conn net.Conn) {
	unix, _ := conn.(*net.UnixConn)
	err := shim.Accept(unix, w.launch, w.changes.fire, func(pi *Pi) {
		w.mu.Lock()
		w.pis = append(w.pis, pi)
		w.mu.Unlock()
		w.Note("pi", fmt.Sprintf("pid %d: pi %s", pi.Pid, strings.Join(pi.Args, " ")))
	})
	if err != nil {
		w.Note("pi", "did not start: "+err.Error())
	}
	w.changes.fire()
}

func (w *World) launch(call shim.Invocation) shim.Launch {
	w.mu.Lock()
	extensions := slices.Concat(w.ownExtensions, w.config.Extensions, w.extensions)
	w.mu.Unlock()
	w.launchers.arrived(call.Pid)
	w.lives.began(call.Pid)
	args, rpc := model.Arguments(call.Args, extensions)
	if !rpc && isOneShot(call.Args) {
		w.mu.Lock()
		w.oneShots = append(w.oneShots, call.Pid)
		w.mu.Unlock()
	}
	// What the caller left out is filled in: without HOME, Pi would find the user's real one.
	given := map[string]string{}
	for _, entry := range call.Env {
		name, value, _ := strings.Cut(entry, "=")
		given[name] = value
	}
	given[shimmedVariable] = "1"
	if preload := w.sandbox.preloadOption(); !strings.Contains(given["NODE_OPTIONS"], preload) {
		given["NODE_OPTIONS"] = preload + " " + given["NODE_OPTIONS"]
	}
	return shim.Launch{Argv: slices.Concat(w.config.Tools.Pi, args), Env: w.environWith(given), Relay: rpc}
}

// directPi is a Pi that the harness itself talks to, with no editor.
type directPi struct {
	client *pirpc.Client
	pid    int
	done   <-chan struct{}
}

// Prompt sends text to a Pi that runs with no editor, and starts that Pi if need be. It returns
// once Pi has taken the prompt, has opened a dialog for it, or has ended over it, which the exit guard judges.
// During a run the text is a steer.
func (w *World) Prompt(ctx context.Context, text string) error {
	first := w.direct == nil
	if first {
		w.acting()
		if err := w.startDirect(); err != nil {
			return err
		}
	}
	// Each prompt is a turn of its own, unless the one before is paused.
	if err := w.Wait(ctx, func(ctx context.Context) error { return w.rest(ctx, paused) }); err != nil {
		return err
	}
	if !first && !procs.Alive(w.direct.pid) {
		return fmt.Errorf("%w\n%s", pirpc.ErrClosed, w.direct.child(w).Stderr())
	}
	w.acting()
	callCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	result := make(chan error, 1)
	go func() {
		_, err := w.direct.client.Call(callCtx, "prompt", pirpc.Fields{"message": text, "streamingBehavior": "steer"})
		result <- err
		w.changes.fire()
	}()
	var refusal error
	err := w.Wait(ctx, func(context.Context) error {
		streams, _ := w.script.Streams()
		held := slices.ContainsFunc(streams, func(stream model.Stream) bool { return stream.Held })
		switch {
		case len(result) > 0:
			refusal = <-result
		case w.direct.sent(w, text) && (held || len(w.openPickers()) > 0):
		default:
			return errors.New("no answer to the prompt has come from Pi")
		}
		return nil
	})
	if errors.Is(refusal, pirpc.ErrClosed) {
		return w.Wait(ctx, func(context.Context) error {
			if !isClosed(w.direct.done) {
				return refusal
			}
			return nil
		})
	}
	return errors.Join(err, refusal)
}

func (d *directPi) child(w *World) *Pi {
	return cmp.Or(w.rpcPi(d.pid), new(Pi))
}

// sent reports whether the newest prompt to reach Pi has this text.
func (d *directPi) sent(w *World, text string) bool {
	for _, record := range slices.Backward(d.child(w).Records()) {
		if record.ToPi && record.Type == "prompt" {
			return pirpc.Parse(record.Line).Text() == text
		}
	}
	return false
}

func (w *World) startDirect() error {
	child, err := w.spawn([]string{w.sandbox.path("bin", "pi"), "--mode", "rpc"}, os.DevNull)
	if err != nil {
		return err
	}
	w.lives.watch(child.Pid)
	direct := &directPi{pid: child.Pid, done: child.Done()}
	direct.client = pirpc.New(child.stdout, child.stdin, func(record pirpc.Record) {
		if record.IsDialog() {
			w.openDialog(record)
		}
	})
	w.mu.Lock()
	w.direct = direct
	w.mu.Unlock()
	return nil
}

// openDialog shows a dialog of the editor-less Pi as a picker.
func (w *World) openDialog(dialog pirpc.Record) {
	w.pickerOpened(&openPicker{
		Picker: pickerOf(dialog),
		stillOpen: func() bool {
			return slices.ContainsFunc(w.direct.child(w).Dialogs(), func(open pirpc.Record) bool {
				return string(open.ID) == string(dialog.ID)
			})
		},
		respond: func(choice *choice) {
			fields := pirpc.Fields{"cancelled": true}
			if choice != nil && dialog.Method == "confirm" {
				fields = pirpc.Fields{"confirmed": choice.index == 0}
			} else if choice != nil {
				fields = pirpc.Fields{"value": choice.text}
			}
			w.mu.Lock()
			client := w.direct.client
			w.mu.Unlock()
			_ = client.Send("extension_ui_response", dialog.ID, fields) // A Pi that has ended asks nothing.
		},
	})
}
