// Package harness gives a scenario a world of its own: a sandbox, a real Neovim, the real Pi and
// a scripted model. It knows nothing of Gherkin, or of the plugin under test.
//
// One goroutine drives a World. Any number of worlds can live side by side.
package harness

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"pivi/internal/pi/model"
	"pivi/internal/pi/shim"
	"pivi/internal/proc/keeper"
	"pivi/internal/term/screen"
	"pivi/internal/term/terminal"
	"pivi/internal/toolchain"
)

// DefaultTimeout is each wait's deadline unless Config says otherwise.
const DefaultTimeout = 10 * time.Second

// Config says what is under test. Paths are absolute.
type Config struct {
	Tools toolchain.Tools
	// Plugins go on Neovim's runtime path.
	Plugins []string
	// Init is Neovim's init file, or empty for none.
	Init string
	// Extensions are loaded by every Pi.
	Extensions []string
	// LanguageServer is lua-language-server, for AddLanguageServer. It may be empty.
	LanguageServer string
	// UserConfig gives Pi the user's real home and agent folder.
	UserConfig bool
	// Terminal runs the editor behind Neovim's own terminal UI, in a pseudo-terminal. Keys are then
	// raw bytes, and the screen has text and a cursor but no highlights.
	Terminal bool
	// Timeout is the deadline of each wait and each call of the editor.
	Timeout time.Duration
	Hooks   Hooks
}

// Hooks teach the harness about one plugin. Each is a Lua chunk that runs in the editor whether
// or not that plugin is loaded, and may be empty.
type Hooks struct {
	// Busy returns true while the plugin has work queued.
	Busy string
	// Failures returns a list of strings, one for each handler of the plugin that threw.
	Failures string
	// BreakHandler makes one of the plugin's own handlers throw, and returns true if it could.
	BreakHandler string
}

// World is everything that one scenario touches.
type World struct {
	config  Config
	sandbox *sandbox
	keeper  *keeper.Keeper
	script  *model.Script
	// ownExtensions are the harness's.
	ownExtensions []string
	witness       witness
	lives         lives
	self          string
	changes       signal
	listeners     []net.Listener
	pipes         []*os.File
	serving       sync.WaitGroup
	settings      []SettingsFile
	size          [2]int
	grid          screen.Grid
	terminal      atomic.Pointer[terminal.Terminal]
	screenFrozen  atomic.Bool
	editor        *Editor
	pickers       pickers
	launchers     launchers
	// lastInput is the length of the timeline when keys were last sent.
	lastInput int
	// actions are the times at which the scenario set something off, and ending is when its take-down began.
	actions []time.Time
	ending  time.Time
	// What steps have asked for, and is therefore no fault.
	expectedErrors, expectedPrompts []string
	expectedFailures                []ToolResult
	promptsForbidden                bool

	mu         sync.Mutex
	env        map[string]string
	extensions []string
	pis        []*shim.Child
	oneShots   []int
	direct     *directPi
	timeline   []Event
}

// New builds a world. Neovim and Pi start when they are first needed. The caller must Close it.
func New(config Config) (*World, error) {
	config.Timeout = cmp.Or(config.Timeout, DefaultTimeout)
	box, err := newSandbox()
	if err != nil {
		return nil, fmt.Errorf("create the sandbox: %w", err)
	}
	w := &World{config: config, sandbox: box, size: [2]int{80, 24}}
	w.launchers.until, w.lives.watched = map[int]time.Time{}, map[int]bool{}
	w.script = model.NewScript(w.changes.fire)
	if err := w.build(); err != nil {
		w.stopServing()
		return nil, errors.Join(fmt.Errorf("set up the sandbox: %w", err), box.remove())
	}
	return w, nil
}

func (w *World) build() (err error) {
	if w.self, err = realPath(os.Executable()); err != nil {
		return err
	}
	if w.ownExtensions, err = installExtensions(w.config.Tools.Cache); err != nil {
		return err
	}
	if err := w.sandbox.furnish(w.config.Tools); err != nil {
		return err
	}
	if w.witness.file, err = os.Create(w.sandbox.path(witnessFile)); err != nil {
		return err
	}
	w.env = w.environment()
	w.watchSettings()
	shims, err := shim.Install(w.sandbox.path("bin"))
	if err != nil {
		return err
	}
	w.serve(shims, w.acceptShim)
	requests, err := net.Listen("unix", w.env[model.SocketVariable])
	if err != nil {
		return err
	}
	w.serve(requests, w.script.Serve)
	w.keeper, err = keeper.Start(mark(w.Root()), w.changes.fire)
	return err
}

func (w *World) serve(listener net.Listener, handle func(net.Conn)) {
	w.listeners = append(w.listeners, listener)
	w.serving.Go(func() {
		var conns []net.Conn
		for {
			conn, err := listener.Accept()
			if err != nil {
				break
			}
			conns = append(conns, conn)
			w.serving.Go(func() { handle(conn) })
		}
		for _, conn := range conns {
			_ = conn.Close()
		}
	})
}

func (w *World) stopServing() {
	for _, listener := range w.listeners {
		_ = listener.Close()
	}
	w.serving.Wait()
}

// Root is the sandbox's folder. Its length is the same in every run.
func (w *World) Root() string { return w.sandbox.root }

// Project is the folder in which Neovim and Pi start.
func (w *World) Project() string { return w.sandbox.path("project") }

// AgentDir is Pi's default folder, in the sandbox's home.
func (w *World) AgentDir() string { return w.sandbox.path(agentDir) }

// SessionDir is the folder in which Pi stores the project's sessions by default. Pi makes it.
func (w *World) SessionDir() string {
	name := strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace(strings.TrimPrefix(w.Project(), "/"))
	return w.sandbox.path(agentDir, "sessions", "--"+name+"--")
}

// Hooks returns the hooks that the world was built with.
func (w *World) Hooks() Hooks { return w.config.Hooks }
