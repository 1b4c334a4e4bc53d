// Package piwatch gives every Pi in a sandbox the scripted model, whoever starts it and in whichever
// mode, and knows what each is doing and how it ended.
package piwatch

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"pivi/harness/sandbox"
	"pivi/harness/wait"
	"pivi/internal/pi/model"
	"pivi/internal/pi/pirpc"
	"pivi/internal/pi/shim"
	"pivi/internal/proc/procs"
	"pivi/internal/toolchain"
)

// drainTimeout bounds the wait for the last output of Pis that have ended.
const drainTimeout = 2 * time.Second

type (
	// Pi is one Pi that was started in RPC mode: its Pid, Args, Records and Stderr.
	Pi = shim.Child
	// Record is a line that went to a Pi or came from it.
	Record = shim.Record
)

// Config is what a Watcher needs of its world.
type Config struct {
	Tools toolchain.Tools
	// Extensions are loaded by every Pi.
	Extensions []string
	// UserConfig means that Pi has the user's real agent folder.
	UserConfig bool
	Sandbox    *sandbox.Sandbox
	Script     *model.Script
	Waiter     wait.Waiter
	Changes    *wait.Signal
	// Note is told of each start, and Acting of each action of the scenario's.
	Note   func(text string)
	Acting func()
	// Asking reports whether a picker is open.
	Asking func() bool
}

// Watcher is the sandbox's pi command, and all that has come through it.
type Watcher struct {
	Extensions *Extensions
	Calls      *ToolCalls
	Ends       *Ends
	Setup      *Setup

	config    Config
	log       *monitorLog
	launchers *launchers
	// actions are those that a step has begun, and that Pi has not been seen to finish.
	actions []*action

	mu       sync.Mutex
	pis      []*Pi
	spares   []*Pi
	oneShots []int
	links    []*Link
	onDialog func(*Link, pirpc.Record)
}

// New puts the pi and node commands on the sandbox's PATH.
func New(config Config) (w *Watcher, err error) {
	w = &Watcher{config: config}
	if w.launchers, err = newLaunchers(); err != nil {
		return nil, err
	}
	if w.Extensions, err = newExtensions(config); err != nil {
		return nil, err
	}
	if err := installNode(config.Sandbox, config.Tools.Node); err != nil {
		return nil, err
	}
	shims, err := shim.Install(config.Sandbox.Join("bin"))
	if err != nil {
		return nil, err
	}
	config.Sandbox.Programs.Serve(shims, w.acceptShim)
	links, err := net.Listen("unix", config.Sandbox.Join(linkSocket))
	if err != nil {
		return nil, err
	}
	file, err := os.Create(config.Sandbox.Join(logName))
	if err != nil {
		return nil, err
	}
	w.log = newMonitorLog(file)
	w.Calls = &ToolCalls{log: w.log}
	w.Ends = newEnds(w.log, config.Script, config.Waiter, w.Find)
	w.Setup = &Setup{sandbox: config.Sandbox, ends: w.Ends}
	config.Sandbox.Programs.Serve(links, w.acceptLink)
	return w, nil
}

// Tools returns the toolchain, with the sandbox's own pi command as its Pi.
func (w *Watcher) Tools() toolchain.Tools {
	tools := w.config.Tools
	tools.Pi = []string{w.config.Sandbox.Join("bin", "pi")}
	tools.QuickPi = tools.Pi
	return tools
}

// All returns every Pi in RPC mode that there has been, oldest first, but for unused spares.
func (w *Watcher) All() []*Pi {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.pis)
}

// Running returns those of All that are alive.
func (w *Watcher) Running() []*Pi {
	return slices.DeleteFunc(w.All(), func(pi *Pi) bool { return !pi.Alive() })
}

// Find is nil unless the process is a Pi in RPC mode.
func (w *Watcher) Find(pid int) *Pi {
	for _, pi := range w.All() {
		if pi.Pid == pid {
			return pi
		}
	}
	return nil
}

// AnyStarted reports whether there has been a Pi in RPC mode, in print mode or in the scenario's terminal.
func (w *Watcher) AnyStarted() bool { return len(w.Lasting())+len(w.oneShotPids()) > 0 }

// Start is one call of the pi command.
type Start struct {
	Pid  int
	Args []string
}

// Lasting returns every Pi that there has been in RPC mode or in the scenario's terminal, oldest first.
func (w *Watcher) Lasting() (starts []Start) {
	for _, pi := range w.Ends.processes() {
		if w.Find(pi.pid) != nil || w.Ends.inTerminal(pi.pid) {
			starts = append(starts, Start{pi.pid, pi.args})
		}
	}
	return starts
}

// Alive returns those of Lasting that have not ended.
func (w *Watcher) Alive() []Start {
	return slices.DeleteFunc(w.Lasting(), func(pi Start) bool {
		if rpc := w.Find(pi.Pid); rpc != nil {
			return !rpc.Alive()
		}
		return !procs.Alive(pi.Pid)
	})
}

func (w *Watcher) acceptShim(conn net.Conn) {
	unix, _ := conn.(*net.UnixConn)
	spare := false
	decide := func(call shim.Invocation) shim.Launch {
		w.launchers.arrived(call.Pid)
		if spare = slices.Contains(call.Env, spareMark); spare {
			return w.launchSpare(call)
		}
		return w.launch(call, w.Ends.started(call.Pid, call.Args))
	}
	err := shim.Accept(unix, decide, w.config.Changes.Fire, func(pi *Pi) {
		w.mu.Lock()
		if spare {
			w.spares = append(w.spares, pi)
		} else {
			w.pis = append(w.pis, pi)
		}
		w.mu.Unlock()
		w.config.Note(fmt.Sprintf("pid %d: pi %s", pi.Pid, strings.Join(pi.Args, " ")))
	})
	if err != nil {
		w.config.Note("did not start: " + err.Error())
	}
	w.config.Changes.Fire()
}

func (w *Watcher) launch(call shim.Invocation, pi *process) shim.Launch {
	flags := w.Setup.takeUp(pi)
	args, rpc := w.config.Script.Arguments(model.WithFlags(call.Args, flags), w.Extensions.byFlag())
	if slices.Contains(flags, "--model") && !slices.Contains(args, "--model") {
		w.Setup.dropped(`the flag --model, as it names no scripted model: add "Pi has the model" before Pi starts`)
	}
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
	if preload := preloadOption(w.config.Sandbox); !strings.Contains(given["NODE_OPTIONS"], preload) {
		given["NODE_OPTIONS"] = preload + " " + given["NODE_OPTIONS"]
	}
	return shim.Launch{Argv: slices.Concat(w.config.Tools.QuickPi, args), Env: w.config.Sandbox.EnvironWith(given), Relay: rpc}
}

// KillNewest sends SIGKILL to the newest of Alive, as a step of the scenario.
func (w *Watcher) KillNewest(ctx context.Context) error {
	running := w.Alive()
	if len(running) == 0 {
		return errors.New("no Pi is running")
	}
	newest := running[len(running)-1]
	w.config.Acting()
	w.Ends.Signalled(newest.Pid)
	if err := syscall.Kill(newest.Pid, syscall.SIGKILL); err != nil {
		return err
	}
	return w.config.Waiter.Wait(ctx, func(context.Context) error {
		if procs.Alive(newest.Pid) {
			return errors.New("the Pi has not died")
		}
		return nil
	})
}

// Stop asks each Pi in RPC mode to exit, and waits for that until ctx ends.
func (w *Watcher) Stop(ctx context.Context) {
	w.Ends.AllowRunning()
	pis := w.withSpares()
	for _, pi := range pis {
		pi.Stop()
	}
	w.config.Changes.Until(ctx, func() bool { return !slices.ContainsFunc(pis, (*Pi).Alive) })
}

// Close reads the last of what the Pis wrote, once every process is gone. All that is known of them stays.
func (w *Watcher) Close(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, drainTimeout)
	defer cancel()
	w.config.Changes.Until(ctx, func() bool { return !slices.ContainsFunc(w.withSpares(), func(pi *Pi) bool { return !pi.Gone() }) })
	for _, pi := range w.withSpares() {
		pi.Close()
	}
	w.log.close()
}
