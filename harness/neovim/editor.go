package neovim

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"pivi/harness"
	"pivi/harness/sandbox"
	"pivi/harness/wait"
	"pivi/internal/nvimrpc"
)

//go:embed lua/*.lua
var luaFiles embed.FS

const (
	// luaPackage is the name under which the editor finds the files in lua/.
	luaPackage = "e2e_harness."
	noInitFile = "NORC"
	// Neovim's filetype plugins would try each interpreter on PATH, which takes seconds with a version manager's shims.
	noProviderSearch = "let [g:loaded_python3_provider, g:loaded_ruby_provider] = [0, 0]"
)

// Editor is one Neovim process.
type Editor struct {
	world    *harness.World
	ui       *ui
	timeout  time.Duration
	initFile string
	process  *sandbox.Program
	client   *nvimrpc.Client

	lastCall     int64
	finishedCall atomic.Int64
	// dismissals counts the harness's keys that are on their way to a prompt.
	dismissals atomic.Int64
	// toldToQuit means that the last keys spelt a quit.
	toldToQuit bool
	// endExpected means that a step has caused its end, or has seen it.
	endExpected bool
	// findings is nil until the editor has sent them, which it does as it quits.
	findings atomic.Pointer[findings]
}

func initFile(world *harness.World) string {
	if file := world.Config().Init; file != "" {
		return file
	}
	own := world.Sandbox().Join("home", ".config", "nvim", "init.lua")
	if _, err := os.Stat(own); err == nil {
		return own
	}
	return noInitFile
}

// spawn starts a Neovim, which then waits for startUp.
func spawn(world *harness.World, ui *ui) (e *Editor, err error) {
	config := world.Config()
	if config.Tools.Nvim == "" {
		return nil, errors.New("this needs the editor, and no Neovim was given; name one with --nvim or PIVI_E2E_NVIM")
	}
	e = &Editor{world: world, ui: ui, timeout: config.Timeout, initFile: initFile(world)}
	argv := []string{config.Tools.Nvim, "--embed", "--cmd", noProviderSearch, "-u", e.initFile}
	if config.Terminal {
		argv = append(argv, "--listen", e.socket())
	}
	world.Timeline().MarkAction()
	if e.process, err = world.Sandbox().Programs.Start(argv, e.errorLog()); err != nil {
		return nil, err
	}
	e.client = nvimrpc.New(e.process.Stdout, e.process.Stdin)
	e.subscribe()
	return e, nil
}

func (e *Editor) errorLog() string { return e.world.Sandbox().Join("nvim.stderr") }

func (e *Editor) socket() string { return e.world.Sandbox().Join("nvim.sock") }

// Pid is Neovim's process id.
func (e *Editor) Pid() int { return e.process.Pid }

func (e *Editor) subscribe() {
	ends := e.world.Pis().Ends
	e.client.Subscribe("redraw", func(args []any) {
		if e.ui.frozen.Load() || e.ui.grid.Apply(args) {
			e.world.Changes().Fire()
		}
	})
	e.client.Subscribe("finished", func(args []any) { e.finishedCall.Store(argument[int64](args, 0)) })
	e.client.Subscribe("picker", e.pickerOpened)
	e.client.Subscribe("findings", e.findingsSent)
	e.client.Subscribe("key at prompt", e.keyAtPrompt)
	e.client.Subscribe("spawned", func(args []any) { ends.Watch(int(argument[int64](args, 0))) })
	e.client.Subscribe("signalled", func(args []any) { ends.Signalled(int(argument[int64](args, 0))) })
}

// argument returns a notification's argument, or the zero value if there is none of that type.
func argument[T any](args []any, index int) (value T) {
	if index < len(args) {
		value, _ = args[index].(T)
	}
	return value
}

func stringsOf(list []any) []string {
	texts := make([]string, len(list))
	for i := range list {
		texts[i] = argument[string](list, i)
	}
	return texts
}

func (e *Editor) startUp(ctx context.Context) error {
	err := e.explain(e.boot(ctx))
	if err == nil {
		err = e.world.Wait(ctx, e.hasEntered)
	}
	switch {
	case err == nil:
		e.world.Timeline().Note("editor", fmt.Sprintf("pid %d: started", e.Pid()))
		return nil
	case e.initFile != noInitFile:
		return fmt.Errorf("start Neovim with the init file %s: %w", e.initFile, err)
	}
	return fmt.Errorf("start Neovim: %w", err)
}

// boot loads the harness's Lua while Neovim still waits for a UI, which is before any init file. Then it gives it one.
func (e *Editor) boot(ctx context.Context) error {
	files, _ := fs.Glob(luaFiles, "lua/*.lua") // The pattern is well formed.
	sources := map[string]string{}
	for _, file := range files {
		source, _ := luaFiles.ReadFile(file) // It was just listed.
		sources[luaPackage+strings.TrimSuffix(strings.TrimPrefix(file, "lua/"), ".lua")] = string(source)
	}
	config := e.world.Config()
	options := map[string]any{
		"sources":  sources,
		"plugins":  append([]string{}, config.Plugins...),
		"failures": config.Hooks.Failures,
	}
	ctx, cancel := context.WithTimeout(ctx, e.timeout)
	defer cancel()
	err := e.client.Call(ctx, "nvim_exec_lua", nil, sources[luaPackage+"boot"], []any{options})
	if err == nil && e.world.Pickers().InUse() {
		err = e.client.Call(ctx, "nvim_exec_lua", nil, helperCall, []any{"pickers", "take_over"})
	}
	if err != nil {
		return err
	}
	if config.Terminal {
		return e.attachTerminal(ctx)
	}
	features := map[string]any{"rgb": true, "ext_linegrid": true, "ext_hlstate": true}
	return e.client.Call(ctx, "nvim_ui_attach", nil, e.ui.columns, e.ui.rows, features)
}

func (e *Editor) hasEntered(ctx context.Context) error {
	var entered bool
	if err := e.Lua(ctx, "return vim.v.vim_did_enter == 1", &entered); err != nil {
		return err
	}
	if !entered || len(e.ui.frame().Rows) == 0 {
		return errors.New("its start-up has not finished")
	}
	return nil
}

func (e *Editor) atRest(ctx context.Context, rest wait.Rest) error {
	var state struct {
		Scheduled   int   `msgpack:"scheduled"`
		Busy        bool  `msgpack:"busy"`
		Descendants []int `msgpack:"descendants"`
	}
	mode, err := e.mode(ctx)
	if err == nil && mode.Blocking && mode.Mode == confirmMode && rest >= wait.Settled {
		return nil
	}
	if err == nil {
		err = e.helper(ctx, &state, "activity", "state", e.world.Config().Hooks.Busy)
	}
	if err == nil {
		err = e.ui.catchUp(ctx)
	}
	switch {
	case e.ended():
		return errors.New("the editor has just ended")
	case errors.As(err, new(*LuaError)):
		return wait.Final(fmt.Errorf("the plugin's busy probe failed: %w", err))
	case err != nil:
		return err
	case state.Scheduled > 0:
		return errors.New("the editor has callbacks scheduled")
	case state.Busy:
		return errors.New("the plugin has work queued")
	case slices.ContainsFunc(state.Descendants, e.world.Pis().IsStarting):
		return errors.New("a Pi is starting")
	}
	return nil
}
