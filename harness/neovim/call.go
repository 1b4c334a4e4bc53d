package neovim

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"pivi/harness/wait"
	"pivi/internal/nvimrpc"
)

const (
	hitEnterMode = "r"
	moreMode     = "rm"
	confirmMode  = "r?"

	runChunk   = `return require("` + luaPackage + `run")(...)`
	helperCall = `local module, name = ...; return require("` + luaPackage + `" .. module)[name](select(3, ...))`
)

// LuaError is an error that Lua code raised in the editor.
type LuaError struct{ Message string }

func (e *LuaError) Error() string { return e.Message }

type mode struct {
	Mode     string `msgpack:"mode"`
	Blocking bool   `msgpack:"blocking"`
}

func (m mode) isPrompt() bool { return m.Blocking && (m.Mode == hitEnterMode || m.Mode == moreMode) }

// Lua runs a chunk in the editor, with args as "...", and decodes what it returns into result,
// which may be nil. It runs after all keys sent so far. A hit-enter prompt in its way is dismissed.
func (e *Editor) Lua(ctx context.Context, chunk string, result any, args ...any) error {
	e.lastCall++
	err := e.call(ctx, e.lastCall, "nvim_exec_lua", result, runChunk, []any{e.lastCall, chunk, result != nil, append([]any{}, args...)})
	if raised := new(nvimrpc.Error); errors.As(err, &raised) {
		return &LuaError{Message: raised.Message}
	}
	return err
}

// helper calls a function of one of the files in lua/.
func (e *Editor) helper(ctx context.Context, result any, module, name string, args ...any) error {
	return e.Lua(ctx, helperCall, result, append([]any{module, name}, args...)...)
}

// call makes a request under the deadline, and meanwhile clears prompts that keep it waiting. A
// prompt that comes after the editor has announced call number id as finished stays on the screen.
func (e *Editor) call(ctx context.Context, id int64, method string, result any, args ...any) error {
	bounded, cancel := context.WithTimeout(ctx, e.timeout)
	defer cancel()
	var watcher sync.WaitGroup
	var last mode
	watcher.Go(func() {
		e.world.Changes().Until(bounded, func() bool {
			now, err := e.mode(bounded)
			if err != nil || (id != 0 && e.finishedCall.Load() >= id) {
				return true
			}
			if last = now; now.isPrompt() {
				e.dismiss(bounded)
			}
			return false
		})
	})
	err := e.client.Call(bounded, method, result, args...)
	cancel()
	watcher.Wait()
	if errors.Is(err, context.DeadlineExceeded) && last.Blocking && !last.isPrompt() {
		return fmt.Errorf("the editor %w (mode %q), as after half a mapping or a question:\n%s", wait.ErrForKey, last.Mode, e.ui.frame().Text())
	}
	return e.explain(err)
}

func (e *Editor) explain(err error) error {
	switch {
	case errors.Is(err, nvimrpc.ErrClosed):
		return e.endedError()
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("the editor does not answer:\n%s", e.ui.frame().Text())
	}
	return err
}

// mode is answered once the editor has consumed its keys, even if it then waits for another.
func (e *Editor) mode(ctx context.Context) (now mode, err error) {
	err = e.client.Call(ctx, "nvim_get_mode", &now)
	if err == nil {
		err = e.ui.catchUp(ctx)
	}
	return now, e.explain(err)
}
