package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v3/process"

	"pivi/internal/proc/procs"
)

//go:embed onlooker.lua
var onlookerLua string

const (
	// pluginLimit is how long a plugin has for one piece of work. It is below waitLimit.
	pluginLimit = 2 * time.Minute
	// An editor is at rest when it and its Pi use less than restShare of a core for restSpan. The timer alone uses a few hundredths.
	restSpan  = time.Second
	restShare = 0.1
)

// plugin is any Neovim plugin for Pi. docs/dev/benchmarks.md has the adapter's form.
type plugin struct {
	name    string
	adapter string
	folders []string // its own, and then those of its dependencies
	// overdue has, by a job's index, what the plugin reached before it ran out of time.
	overdue map[int]figures
}

// job is a piece of work that every plugin does, each time in a new editor.
type job func(e *editor, taken figures)

// parsePlugin reads ADAPTER=FOLDER[,FOLDER...].
func parsePlugin(value string) (plugin, error) {
	adapter, folders, _ := strings.Cut(value, "=")
	paths := append([]string{adapter}, strings.Split(folders, ",")...)
	for i, path := range paths {
		if path == "" {
			return plugin{}, errors.New("want ADAPTER.lua=FOLDER[,FOLDER...]")
		}
		_, missing := os.Stat(path)
		absolute, err := filepath.Abs(path)
		if err = errors.Join(missing, err); err != nil {
			return plugin{}, err
		}
		paths[i] = absolute
	}
	return plugin{name: filepath.Base(paths[1]), adapter: paths[0], folders: paths[1:], overdue: map[int]figures{}}, nil
}

// revision is empty for a folder that git does not know.
func revision(folder string) string {
	commit, err := exec.Command("git", "-C", folder, "describe", "--always", "--dirty", "--exclude=*").Output()
	if err != nil {
		return ""
	}
	return " `" + strings.TrimSpace(string(commit)) + "`"
}

// title names the plugin's folders and their commits.
func (p plugin) title() string {
	names := []string{p.name + revision(p.folders[0])}
	for _, folder := range p.folders[1:] {
		names = append(names, filepath.Base(folder)+revision(folder))
	}
	return strings.Join(names, " with ")
}

// sample does each job once. One that has run out of time is not repeated: what it reached stands for the later samples.
func (p plugin) sample(r *rig, jobs []job, taken figures) {
	for i, work := range jobs {
		reached, overdue := p.overdue[i]
		if !overdue {
			reached = figures{}
			if !p.attempt(r, func(e *editor) { work(e, reached) }) {
				p.overdue[i] = reached
			}
		}
		maps.Copy(taken, reached)
	}
}

// attempt has the plugin do some work in a new editor, and reports whether that ended within the limit.
func (p plugin) attempt(r *rig, work func(*editor)) (ended bool) {
	limited := *r
	var cancel context.CancelFunc
	limited.ctx, cancel = context.WithTimeout(r.ctx, pluginLimit)
	defer cancel()
	e := limited.editorWith(onlookerLua, p.adapter, p.folders, r.pi)
	defer func() {
		if !errors.Is(limited.ctx.Err(), context.DeadlineExceeded) || ended {
			return
		}
		caught := recover()
		if _, expected := caught.(failure); !expected {
			panic(caught)
		}
		_ = e.cmd.Wait() // The limit has killed it, and its Pi ends with its input.
		fmt.Fprintf(os.Stderr, "%s was not done in %v. Its screen:\n%s\n", p.title(), pluginLimit, e.grid.Frame().Text())
	}()
	work(e)
	e.quit()
	return true
}

// keys returns the adapter's keys for an action.
func (e *editor) keys(action string) (keys string) {
	e.lua(&keys, "return require('onlooker').adapter[...]", action)
	return keys
}

// stallAtRest is stall for any plugin.
func (e *editor) stallAtRest() float64 {
	for before := math.Inf(-1); ; {
		now := cpuSeconds(e.cmd.Process.Pid)
		// The sum falls when a process ends.
		if math.Abs(now-before) < restShare*restSpan.Seconds() {
			return e.number("return require('onlooker').stall")
		}
		before = now
		receive(e.rig.ctx, time.After(restSpan), "rest")
	}
}

// cpuSeconds is the processor time of a process and of all that run below it.
func cpuSeconds(pid int) (total float64) {
	if times, err := (&process.Process{Pid: int32(pid)}).Times(); err == nil { //nolint:gosec // A pid fits.
		total = times.User + times.System
	}
	for _, child := range procs.Children(pid) {
		total += cpuSeconds(child)
	}
	return total
}
