package main

import (
	_ "embed"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/shirou/gopsutil/v3/process"

	"pivi/internal/nvimrpc"
	"pivi/internal/term/screen"
)

//go:embed probe.lua
var probeLua string

// editor is a Neovim with a plugin and an attached UI.
type editor struct {
	rig    *rig
	cmd    *exec.Cmd
	client *nvimrpc.Client
	grid   screen.Grid
	marks  map[string]chan time.Time

	mu      sync.Mutex
	awaited string
}

// editor has pivi and the probe.
func (r *rig) editor() *editor { return r.editorWith(probeLua, must(filepath.Abs(".")), r.pi) }

// editorWith runs the code where a user's init.lua would run. It must set the mark "entered" at VimEnter.
func (r *rig) editorWith(code string, args ...any) *editor {
	e := &editor{rig: r, marks: map[string]chan time.Time{}}
	e.cmd = r.command(r.tools.Nvim, "--embed", "-i", "NONE", "-u", "NORC", "-n")
	for _, name := range []string{"entered", "shown", "whole", "quiet", "picker"} {
		e.marks[name] = make(chan time.Time, 1)
	}
	e.client = nvimrpc.New(must(e.cmd.StdoutPipe()), must(e.cmd.StdinPipe()))
	e.client.Subscribe("redraw", e.redrawn)
	e.client.Subscribe("mark", func(args []any) { e.marks[fmt.Sprint(args[0])] <- time.Now() })
	check(e.cmd.Start())
	e.lua(nil, code, args...)
	check(e.client.Call(r.ctx, "nvim_ui_attach", nil, 200, 50, map[string]any{"rgb": true, "ext_linegrid": true}))
	e.await("entered")
	return e
}

func (e *editor) redrawn(args []any) {
	if !e.grid.Apply(args) {
		return
	}
	at := time.Now()
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.awaited != "" && strings.Contains(e.grid.Frame().Text(), e.awaited) {
		e.awaited = ""
		e.marks["shown"] <- at
	}
}

func (e *editor) lua(result any, code string, args ...any) {
	check(e.client.Call(e.rig.ctx, "nvim_exec_lua", result, code, append([]any{}, args...)))
}

func (e *editor) number(code string) (value float64) {
	e.lua(&value, code)
	return value
}

// await returns a mark that is already set even if the time has run out.
func (e *editor) await(mark string) time.Time {
	if len(e.marks[mark]) > 0 {
		return <-e.marks[mark]
	}
	return receive(e.rig.ctx, e.marks[mark], mark)
}

func (e *editor) startTimer() { e.lua(nil, "require('probe').begin()") }

// run types a command. The mark "shown" is set when the screen holds the text.
func (e *editor) run(command, text string) (since func(mark string) float64) {
	return e.press("<Cmd>"+command+"<CR>", text)
}

// press is run for any keys.
func (e *editor) press(keys, text string) (since func(mark string) float64) {
	e.mu.Lock()
	e.awaited = text
	e.mu.Unlock()
	begun := time.Now()
	check(e.client.Call(e.rig.ctx, "nvim_input", nil, keys))
	return func(mark string) float64 { return ms(e.await(mark).Sub(begun)) }
}

// stall waits until pivi and Pi are at rest, and returns the longest gap that the timer saw.
func (e *editor) stall() float64 {
	e.lua(nil, "require('probe').finish()")
	e.await("quiet")
	return e.number("return require('probe').stall")
}

// laterStall is that of the last call of stall, less the command that loads pivi.
func (e *editor) laterStall() float64 { return e.number("return require('probe').later_stall") }

func (e *editor) process() *process.Process {
	return must(process.NewProcess(int32(e.cmd.Process.Pid))) //nolint:gosec // A pid fits.
}

func (e *editor) megabytes() float64 { return float64(must(e.process().MemoryInfo()).RSS) / 1e6 }

func (e *editor) cpu() float64 { return e.number("return os.clock() * 1000") }

func (e *editor) quit() {
	var failures []map[string]string
	e.lua(&failures, `return package.loaded.pivi and require("pivi").failures() or {}`)
	if len(failures) > 0 {
		check(fmt.Errorf("a handler failed: %v", failures[0]))
	}
	check(e.client.Notify("nvim_command", "qall!"))
	<-e.client.Done()
	check(e.cmd.Wait())
}
