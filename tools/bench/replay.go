package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pivi/replay"
)

// editorModule is Pi's own editor, so that each key costs what it does in a real component.
const editorModule = `import { Editor } from "@earendil-works/pi-tui";
export default (host) => new Editor({ ...host, terminal: { rows: 35 } }, { borderColor: (text) => text });
`

// replayed runs pi-tui-replay, and returns its output and its milliseconds on the clock.
func (r *rig) replayed(environment []string, arguments ...string) (string, float64) {
	cmd := r.command(append([]string{r.path("pi-tui-replay")}, arguments...)...)
	cmd.Env = slices.Concat(cmd.Env, []string{
		"PIVI_E2E_CACHE=" + r.tools.Cache, "PIVI_E2E_PI=" + os.Getenv("PIVI_E2E_PI"), "PI_TUI_REPLAY_STATE_DIR=" + r.path("journals"),
	}, environment)
	begun := time.Now()
	output, err := cmd.CombinedOutput()
	if err != nil {
		check(fmt.Errorf("pi-tui-replay %v: %w\n%s", arguments, err, output))
	}
	return string(output), ms(time.Since(begun))
}

// keyAfter times a key on a journal that it first fills with that many.
func (r *rig) keyAfter(recorded int) float64 {
	path := must(filepath.Glob(r.path("journals", "*.json")))[0]
	var state map[string]any
	check(json.Unmarshal(must(os.ReadFile(path)), &state))
	keys := strings.Fields("a p p l e s space left right backspace space")
	var actions []replay.Action
	for i := range recorded {
		actions = append(actions, replay.Action{Type: "key", Key: keys[i%len(keys)]})
	}
	state["revision"] = recorded
	state["actions"] = actions
	check(os.WriteFile(path, must(json.Marshal(state)), 0o600))
	output, took := r.replayed(nil, "key", "x")
	if !strings.Contains(output, fmt.Sprintf("frame %d:", recorded+1)) {
		check(fmt.Errorf("the journal's %d keys were not replayed:\n%s", recorded, output))
	}
	return took
}

// nodeStarts counts the starts of a node that is first on PATH.
func (r *rig) nodeStarts(arguments ...string) float64 {
	dir := must(os.MkdirTemp(r.root, "counted"))
	log := filepath.Join(dir, "starts")
	check(os.WriteFile(log, nil, 0o600))
	check(os.WriteFile(filepath.Join(dir, "node"), []byte("#!/bin/sh\necho >>\"$STARTS\"\nexec \"$REAL_NODE\" \"$@\"\n"), 0o700))
	r.replayed([]string{"PATH=" + dir + ":" + os.Getenv("PATH"), "STARTS=" + log, "REAL_NODE=" + r.tools.Node}, arguments...)
	return float64(len(must(os.ReadFile(log))))
}

func replayRows(r *rig, t *table) {
	r.timed("go", "build", "-o", r.path("pi-tui-replay"), "./cmd/pi-tui-replay")
	module := r.path("editor.mjs")
	check(os.WriteFile(module, []byte(editorModule), 0o600))
	for _, component := range []struct {
		name    string
		start   []string
		repeats int // a command of a few milliseconds is too noisy alone
	}{{"the built-in component", []string{"start"}, 20}, {"Pi's editor in Node", []string{"start", "--module", module}, 3}} {
		r.replayed(nil, component.start...)
		m := t.medians(func(taken figures) {
			var short, long []float64
			for range component.repeats {
				short = append(short, r.keyAfter(1))
				long = append(long, r.keyAfter(200))
			}
			taken["short"] = median(short)
			taken["long"] = median(long)
		})
		t.row("A journal command after 200 keys, against one after 1: "+component.name, "ms", m["long"], m["short"], 1.3)
	}
	t.row("Starts of Node for a `--text` snapshot, against a module's `show`", "starts", r.nodeStarts("--text", "Hi"), r.nodeStarts("show"), 0)
}
