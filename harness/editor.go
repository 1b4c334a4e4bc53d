package harness

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"
	"sync/atomic"

	"pivi/internal/nvimrpc"
)

//go:embed lua/*.lua
var luaFiles embed.FS

// luaPackage is the name under which the editor finds the files in lua/.
const luaPackage = "e2e_harness."

// Editor is a world's Neovim.
type Editor struct {
	world   *World
	process *program
	client  *nvimrpc.Client

	lastCall     int64
	finishedCall atomic.Int64
	// dismissals counts the harness's keys that are on their way to a prompt.
	dismissals atomic.Int64
	// toldToQuit: the last keys spelt a quit. endExpected: a step has caused its end, or asked for it.
	toldToQuit, endExpected bool

	mu       sync.Mutex
	farewell *farewell
}

// Neovim's filetype plugins would try each interpreter on PATH, which takes seconds with a version manager's shims.
const noProviderSearch = "let [g:loaded_python3_provider, g:loaded_ruby_provider] = [0, 0]"

// Editor returns the world's Neovim, and starts it if need be.
func (w *World) Editor(ctx context.Context) (*Editor, error) {
	if w.editor != nil {
		return w.editor, nil
	}
	init := cmp.Or(w.config.Init, "NORC")
	if own := w.sandbox.path("home", ".config", "nvim", "init.lua"); w.config.Init == "" {
		if _, err := os.Stat(own); err == nil {
			init = own
		}
	}
	argv := []string{w.config.Tools.Nvim, "--embed", "--cmd", noProviderSearch, "-u", init}
	if w.config.Terminal {
		argv = append(argv, "--listen", w.editorSocket())
	}
	w.acting()
	process, err := w.spawn(argv, w.editorLog())
	if err != nil {
		return nil, err
	}
	e := &Editor{world: w, process: process, client: nvimrpc.New(process.stdout, process.stdin)}
	e.subscribe()
	w.editor = e
	if err := e.start(ctx); err != nil {
		if init != "NORC" {
			return nil, fmt.Errorf("start Neovim with the init file %s: %w", init, err)
		}
		return nil, fmt.Errorf("start Neovim: %w", err)
	}
	w.Note("editor", fmt.Sprintf("pid %d: started", process.Pid))
	return e, nil
}

// HasEditor reports whether the editor has been started.
func (w *World) HasEditor() bool { return w.editor != nil }

// Resize sets the editor's size. It starts nothing.
func (w *World) Resize(ctx context.Context, columns, rows int) error {
	// Neovim would quietly use another size.
	if columns < 12 || rows < 3 || columns > 1000 || rows > 1000 {
		return fmt.Errorf("the editor cannot be %d columns by %d rows: give 12 to 1000 by 3 to 1000", columns, rows)
	}
	w.size = [2]int{columns, rows}
	if w.editor == nil {
		return nil
	}
	if tty := w.terminal.Load(); tty != nil {
		return w.editor.resizeTerminal(ctx, tty, w.size)
	}
	return w.Wait(ctx, func(ctx context.Context) error {
		if nowColumns, nowRows := w.Screen().Size(); nowColumns == columns && nowRows == rows {
			return nil
		}
		if err := w.editor.call(ctx, 0, "nvim_ui_try_resize", nil, columns, rows); err != nil {
			return err
		}
		return errors.New("the screen has not taken its new size")
	})
}

func (w *World) editorLog() string { return w.sandbox.path("nvim.stderr") }

func (e *Editor) subscribe() {
	w := e.world
	e.client.Subscribe("redraw", func(args []any) {
		if w.screenFrozen.Load() || w.grid.Apply(args) {
			w.changes.fire()
		}
	})
	e.client.Subscribe("finished", func(args []any) { e.finishedCall.Store(argument[int64](args, 0)) })
	e.client.Subscribe("picker", e.pickerOpened)
	e.client.Subscribe("farewell", e.leaving)
	e.client.Subscribe("key at prompt", e.keyAtPrompt)
	e.client.Subscribe("spawned", func(args []any) { w.lives.watch(int(argument[int64](args, 0))) })
	e.client.Subscribe("signalled", func(args []any) { w.lives.signalled(int(argument[int64](args, 0))) })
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

// start loads the harness's Lua while Neovim still waits for a UI, which is before any init file.
func (e *Editor) start(ctx context.Context) error {
	w := e.world
	files, _ := fs.Glob(luaFiles, "lua/*.lua") // The pattern is well formed.
	sources := map[string]string{}
	for _, file := range files {
		source, _ := luaFiles.ReadFile(file) // It was just listed.
		sources[luaPackage+strings.TrimSuffix(strings.TrimPrefix(file, "lua/"), ".lua")] = string(source)
	}
	options := map[string]any{
		"sources":  sources,
		"plugins":  append([]string{}, w.config.Plugins...),
		"failures": w.config.Hooks.Failures,
	}
	bounded, cancel := context.WithTimeout(ctx, w.config.Timeout)
	defer cancel()
	err := e.client.Call(bounded, "nvim_exec_lua", nil, sources[luaPackage+"boot"], []any{options})
	if err == nil && w.pickers.used {
		err = e.client.Call(bounded, "nvim_exec_lua", nil, helperCall, []any{"pickers", "take_over"})
	}
	if err == nil && w.config.Terminal {
		if err = w.startTerminal(); err == nil {
			err = w.catchUp(bounded)
		}
	} else if err == nil {
		ui := map[string]any{"rgb": true, "ext_linegrid": true, "ext_hlstate": true}
		err = e.client.Call(bounded, "nvim_ui_attach", nil, w.size[0], w.size[1], ui)
	}
	if err != nil {
		return e.explain(err)
	}
	return w.Wait(ctx, func(ctx context.Context) error {
		var entered bool
		if err := e.Lua(ctx, "return vim.v.vim_did_enter == 1", &entered); err != nil {
			return err
		}
		if !entered || len(w.Screen().Rows) == 0 {
			return errors.New("its start-up has not finished")
		}
		return nil
	})
}

// Pid is Neovim's process id.
func (e *Editor) Pid() int { return e.process.Pid }
