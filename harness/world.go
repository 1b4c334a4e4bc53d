// Package harness gives a scenario a world of its own: a sandbox, the real Pi with a scripted model, and
// the targets that the scenario drives. It knows nothing of Gherkin, or of the plugin under test.
//
// One goroutine drives a World. Any number of worlds can live side by side.
package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"pivi/harness/network"
	"pivi/harness/piwatch"
	"pivi/harness/sandbox"
	"pivi/harness/wait"
	"pivi/internal/pi/model"
	"pivi/internal/toolchain"
)

// World holds the parts of one scenario. Its own work is what spans them: waiting, and the take-down.
type World struct {
	config   Config
	changes  wait.Signal
	sandbox  *sandbox.Sandbox
	model    *Model
	pis      *piwatch.Watcher
	network  *network.Network
	pickers  *Pickers
	errors   *Errors
	timeline *Timeline
	// unattended is nil unless every dialog is cancelled.
	unattended *unattended

	mu      sync.Mutex
	targets []Target
}

// New builds a world, in which nothing runs yet. The caller must Close it.
func New(config Config) (w *World, err error) {
	config.Timeout = cmp.Or(config.Timeout, DefaultTimeout)
	w = &World{config: config}
	w.timeline = &Timeline{screen: w.Screen}
	w.pickers = &Pickers{waiter: w, changes: &w.changes, timeline: w.timeline}
	w.sandbox, err = sandbox.New(sandbox.Config{
		Tools: config.Tools, LanguageServer: config.LanguageServer, UserConfig: config.UserConfig,
	}, &w.changes)
	if err != nil {
		return nil, err
	}
	if err = w.installPi(); err == nil {
		err = w.guardNetwork()
	}
	if err != nil {
		w.sandbox.Programs.EndAll(context.Background())
		return nil, errors.Join(fmt.Errorf("set up the sandbox: %w", err), w.sandbox.Remove())
	}
	w.errors = &Errors{waiter: w, pis: w.pis}
	return w, nil
}

func (w *World) installPi() (err error) {
	w.model = &Model{Script: model.NewScript(w.changes.Fire), waiter: w, timeline: w.timeline, userConfig: w.config.UserConfig}
	if err := w.model.serveIn(w.sandbox); err != nil {
		return err
	}
	w.pis, err = piwatch.New(piwatch.Config{
		Tools: w.config.Tools, Extensions: w.config.Extensions, UserConfig: w.config.UserConfig,
		Sandbox: w.sandbox, Script: w.model.Script, Waiter: w, Changes: &w.changes,
		Note: func(text string) { w.timeline.Note("pi", text) }, Acting: w.timeline.MarkAction,
		Asking: func() bool { return len(w.pickers.Open()) > 0 },
	})
	return err
}

func (w *World) guardNetwork() (err error) {
	w.network, err = network.New(network.Config{
		Sandbox: w.sandbox, Cache: w.config.Tools.Cache, Open: w.config.UserConfig,
		Note: func(text string) {
			w.timeline.Note("network", text)
			w.changes.Fire()
		},
	})
	return err
}

// Config returns what the world was built with.
func (w *World) Config() Config {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.config
}

// AddTools gives a world the Neovim and the ripgrep that it was built without.
func (w *World) AddTools(tools toolchain.Tools) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	own := &w.config.Tools
	own.Nvim = cmp.Or(own.Nvim, tools.Nvim)
	own.Ripgrep = cmp.Or(own.Ripgrep, tools.Ripgrep)
	return w.sandbox.AddTools(*own)
}

// Changes wakes every wait when it is fired.
func (w *World) Changes() *wait.Signal { return &w.changes }

// Sandbox has the files, the environment and the processes.
func (w *World) Sandbox() *sandbox.Sandbox { return w.sandbox }

// Model is the script that every Pi plays.
func (w *World) Model() *Model { return w.model }

// Pis knows every Pi, whoever started it.
func (w *World) Pis() *piwatch.Watcher { return w.pis }

// Network has what the sandbox may reach, the stand-in services, and the attempts that were stopped.
func (w *World) Network() *network.Network { return w.network }

// Pickers has the open pickers and dialogs of every target.
func (w *World) Pickers() *Pickers { return w.pickers }

// Errors has the errors that targets showed and extensions threw.
func (w *World) Errors() *Errors { return w.errors }

// Timeline has what happened when.
func (w *World) Timeline() *Timeline { return w.timeline }
