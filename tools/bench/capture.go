package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pivi/internal/pi/model"
	"pivi/internal/pi/pirpc"
)

const (
	treeFiles     = 50_000
	callsInSample = 7
)

// largeTree makes a repository of small source files, a hundred to a folder, and has the rig work in it.
func (r *rig) largeTree() {
	for number := range treeFiles {
		path := r.path("tree", fmt.Sprint("package", number/2500), fmt.Sprint("module", number/100), fmt.Sprint(number, ".go"))
		check(os.MkdirAll(filepath.Dir(path), 0o700))
		check(os.WriteFile(path, []byte(strings.Repeat(fmt.Sprintf("var line%d = \"of some text\"\n", number), 40)), 0o600))
	}
	r.folder = "tree"
	check(r.command("sh", "-ec", "git init -q; git add .; git -c gc.auto=0 -c user.name=a -c user.email=a@example.com commit -qm a").Run())
}

func (r *rig) gitStatus() float64 {
	var times []float64
	for range callsInSample {
		begun := time.Now()
		check(r.command("git", "status", "--porcelain").Run())
		times = append(times, ms(time.Since(begun)))
	}
	return median(times)
}

func repeated(tool, arguments string) []model.Reply {
	reply := model.Reply{Calls: []model.Call{{Tool: tool, Arguments: arguments}}}
	return append(slices.Repeat([]model.Reply{reply}, callsInSample), model.Reply{Text: lastWords})
}

// bareCalls returns the median time that Pi alone takes from a call's start to the record that ends it.
func (r *rig) bareCalls(ending string, replies []model.Reply) float64 {
	var begun time.Time
	var calls []float64
	r.reply(replies...)
	pi := r.barePi(func(record pirpc.Record) {
		if record.Type == "tool_execution_start" {
			begun = time.Now()
		} else if record.Type == ending && !begun.IsZero() {
			calls = append(calls, ms(time.Since(begun)))
			begun = time.Time{}
		}
	})
	pi.answer()
	pi.stop()
	return median(calls)
}

// calls is the same for the editor's Pi.
func (e *editor) calls(ending string, replies []model.Reply) float64 {
	var calls []float64
	e.lua(nil, "require('probe').time_calls(...)", ending)
	e.rig.reply(replies...)
	e.startTimer()
	e.lua(nil, "vim.cmd('Pi ask Go')")
	e.stall()
	e.lua(&calls, "return require('probe').calls")
	return median(calls)
}

func kilobytesBelow(folder string) (total float64) {
	check(filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".git" {
			return filepath.SkipDir
		} else if err == nil && !entry.IsDir() {
			total += float64(must(entry.Info()).Size()) / 1000
		}
		return err
	}))
	return total
}

func capture(r *rig, t *table) {
	const file = "package0/module0/0.go"
	shell := repeated("bash", `{"command":"echo '// more' >> `+file+`"}`)
	reads := repeated("read", `{"path":"`+file+`"}`)
	records := r.path(".local", "state", "nvim", "pivi", "changes")
	r.largeTree()
	defer func() { r.folder = "project" }()
	m := t.medians(func(taken figures) {
		for _, r.folder = range []string{"project", "tree"} {
			e := r.editor()
			r.reply(model.Reply{Text: lastWords})
			taken["answer in "+r.folder] = e.run("Pi ask Go", lastWords)("shown")
			e.quit()
		}
		check(os.RemoveAll(records))
		e := r.editor()
		begun := time.Now()
		r.asked(e, taken, "", model.Reply{Text: lastWords})
		taken["first"] = time.Since(begun).Seconds()
		taken["G"] = r.gitStatus()
		taken["shell"] = e.calls("turn_end", shell) - r.bareCalls("turn_end", shell)
		taken["read"] = max(e.calls("turn_end", reads)-r.bareCalls("turn_end", reads), 0)
		taken["record"] = kilobytesBelow(records)
		taken["copy"] = kilobytesBelow(r.path(".cache", "nvim", "pivi")) / 1000
		e.quit()
		r.folder = "."
		e = r.editor()
		idle := repeated("bash", `{"command":"true"}`)
		taken["home"] = max(e.calls("turn_end", idle)-r.bareCalls("turn_end", idle), 0)
		e.quit()
	})
	changed := float64(callsInSample*len(must(os.ReadFile(r.path("tree", file))))) / 1000
	t.row("A shell call that changes one file of 50,000: what it gains, against G", "ms", m["shell"], m["G"], 2.5)
	t.row("A read in that tree: the same", "ms", m["read"], m["G"], 0.1)
	t.row("A shell call in the home folder, which is not covered: the same", "ms", m["home"], m["G"], 0.1)
	t.row("The first answer in that tree, against one in an empty folder", "ms", m["answer in tree"], m["answer in project"], 1.2)
	t.row(fmt.Sprintf("The first copy of that tree (%.1f s, %.0f MB of memory): longest stall, against G", m["first"], m["memory"]),
		"ms", m["stall"], m["G"], 1)
	t.row("That copy, against the tree's size", "MB", m["copy"], kilobytesBelow(r.path("tree"))/1000, 1)
	t.row("The record of seven such calls, against seven copies of their file", "KB", m["record"], changed, 0.5)
}
