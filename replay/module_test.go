package replay_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pivi/harness"
	"pivi/internal/pi/replayenv"
	"pivi/internal/proc/procs"
	"pivi/replay"
	"pivi/test/worldtest"
)

// stage is a sandbox whose project has no node_modules. No process may be left in it.
type stage struct {
	*worldtest.World
	ctx context.Context
}

func newStage(t *testing.T, env ...string) stage {
	w := worldtest.New(t, harness.Config{})
	t.Cleanup(func() {
		w.Must(w.Wait(context.Background(), func(context.Context) error {
			left, err := procs.Family{Mark: "PIVI_E2E_SANDBOX=" + w.Sandbox().Root()}.List()
			if len(left) > 0 {
				return errors.New("a process is left: " + left[0].String())
			}
			return err
		}))
	})
	return stage{w, replayenv.With(t.Context(), replayenv.Place{Tools: w.Pis().Tools(), Env: append(w.Sandbox().Environ(), env...), Dir: w.Sandbox().Project()})}
}

func (s stage) module(source string) replay.Factory {
	s.Must(s.Sandbox().WriteFile("my module.ts", []byte(source)))
	return replay.Module(filepath.Join(s.Sandbox().Project(), "my module.ts"))
}

func (s stage) sample(name string) replay.Factory {
	s.Must(s.Sandbox().CopyProject("../fixtures/components"))
	return replay.Module(filepath.Join(s.Sandbox().Project(), name))
}

func TestPisOwnComponents(t *testing.T) {
	s := newStage(t)
	rule := strings.Repeat("─", 20)
	for name, c := range map[string]struct {
		actions []replay.Action
		want    string
	}{
		"list.ts": {pressed("up", "enter"), "  Apple\n  Pear\n→ 柿 Persimmon\nPicked persimmon"},
		"editor.ts": {
			slices.Concat(pressed("h", "i", "enter"), []replay.Action{{Type: "text", Text: "pears ripen from the inside"}},
				pressed("ctrl+w", "shift+enter", "o", "t", "left", "u")),
			"Sent: hi\n" + rule + "\npears ripen from\nthe\nout\n" + rule,
		},
		"markdown.ts": {nil, "Orchard\n\nPick the ripe pears\nbefore the first\nfrost.\n\n- a ladder\n  (ladder.md)\n- baskets"},
	} {
		narrow := mustRun(s.ctx, t, s.sample(name), replay.Options{Columns: 20}, c.actions...).Frames
		wantSame(t, narrow[len(narrow)-1].Text(), c.want)
		wantFit(t, narrow)
	}
}

func TestFramesDoNotDependOnTheTerminal(t *testing.T) {
	draw := func(env ...string) []string {
		s := newStage(t, env...)
		return mustRun(s.ctx, t, s.sample("markdown.ts"), replay.Options{}).Frames[0].Lines
	}
	plain := draw("TERM=dumb", "NO_COLOR=1")
	wantSame(t, draw("TERM_PROGRAM=kitty", "COLORTERM=truecolor"), plain)
	if text := strings.Join(plain, ""); !strings.Contains(text, "\x1b[38;2;") || !strings.Contains(text, "\x1b[1mripe") {
		t.Errorf("no true colour or no bold in %q", text)
	}
}

func TestKeyNamesAgreeWithPiTUI(t *testing.T) {
	s := newStage(t)
	factory := s.module(`import { matchesKey } from "@earendil-works/pi-tui";
		export default () => {
			const seen = [];
			return { handleInput: (data) => seen.push(data), render: () => [String(seen.length > 1 && seen.length % 2 == 0 && matchesKey(seen.at(-1), seen.at(-2)))] };
		};`)
	names := strings.Fields("enter return tab space backspace delete insert up down left right home end pageUp pageDown")
	names = append(names, strings.Split("abcdefghijklmnopqrstuvwxyz0123456789`-=[]\\;',./!@#$%^&*()_|~{}:<>?", "")...)
	var ids []string
	for _, modifiers := range []string{"", "ctrl+", "alt+", "shift+", "super+", "ctrl+alt+", "shift+ctrl+", "alt+shift+", "ctrl+alt+shift+"} {
		for _, name := range names {
			ids = append(ids, modifiers+name)
		}
	}
	// pi-tui knows these only without modifiers.
	ids = append(ids, strings.Fields("escape esc f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12")...)
	pairs := [][2]string{{"pageUp", "page-up"}, {"pageDown", "PAGE-DOWN"}, {"ctrl+c", "Ctrl+C"}, {"shift+a", "A"}}
	for _, id := range ids {
		pairs = append(pairs, [2]string{id, id})
	}
	var actions []replay.Action
	for _, pair := range append(pairs, [2]string{"up", "down"}) {
		actions = append(actions, replay.Action{Type: "text", Text: pair[0]}, replay.Action{Type: "key", Key: pair[1]})
	}
	frames := mustRun(s.ctx, t, factory, replay.Options{}, actions...).Frames
	for i, pair := range pairs {
		if frames[2*i+2].Text() != "true" {
			t.Errorf("pi-tui does not take the key %s as %s", pair[1], pair[0])
		}
	}
	wantSame(t, frames[len(frames)-1].Text(), "false")
}

func TestWhatAModuleMayDo(t *testing.T) {
	s := newStage(t)
	factory := s.module("\uFEFF" + `import { spawn } from "node:child_process";
		import { writeSync } from "node:fs";
		import { Type } from "@sinclair/typebox";
		import { visibleWidth } from "@mariozechner/pi-tui";
		enum Mood { Calm = "calm" }
		console.log('{"error": "not a reply"}');
		spawn("tail", ["-f", "/dev/null"], { stdio: "inherit" });
		export default async (host) => {
			let state: string = Mood.Calm + visibleWidth(Type.String().type) + host.terminal.rows;
			host.requestRender();
			return {
				async handleInput(data) {
					writeSync(1, "noise");
					console.error("x".repeat(200_000));
					await null;
					state = data;
					setTimeout(() => { state = "later"; host.requestRender(); }, 1);
				},
				render: (width) => [state, "\x1b[2J\u2028 " + width + "x" + host.terminal.rows],
			};
		};`)
	got := mustRun(s.ctx, t, factory, replay.Options{Columns: 2, Rows: 7},
		[]replay.Action{{Type: "text", Text: "柿"}, {Type: "resize", Rows: 1}, {Type: "wait", MS: 20}}...)
	wantSame(t, got.Frames, []replay.Frame{
		{Label: "start", Columns: 2, Rows: 7, Renders: 1, Lines: []string{"calm67", "\x1b[2J\u2028 2x7"}},
		{Label: `text "柿"`, Columns: 2, Rows: 7, Lines: []string{"柿", "\x1b[2J\u2028 2x7"}},
		{Label: "resize 2x1", Columns: 2, Rows: 1, Lines: []string{"柿", "\x1b[2J\u2028 2x1"}},
		{Label: "wait 20 ms", Columns: 2, Rows: 1, Renders: 1, Lines: []string{"later", "\x1b[2J\u2028 2x1"}},
	})
}

func TestAModulesComponentWorksWithoutRun(t *testing.T) {
	s := newStage(t)
	component, err := s.sample("list.ts")(s.ctx, nil)
	s.Must(err)
	defer component.(io.Closer).Close()
	s.Must(component.(replay.InputHandler).HandleInput("\x1b[B"))
	s.Must(component.(replay.ModelResultHandler).HandleModelResult(replay.ModelCall{Text: "ignored"}))
	lines, err := component.Render(20)
	s.Must(err)
	wantSame(t, replay.Frame{Lines: lines[:2]}.Text(), "  Apple\n→ Pear")
}

func withMethods(methods string) string {
	return "export default () => ({ render: () => [], " + methods + " });"
}

func TestBadModules(t *testing.T) {
	s := newStage(t)
	for source, want := range map[string]string{
		`throw new Error("no \x1b]0;title\x07luck");`: "loading it threw Error: no luck\n    at ",
		`export default (;`:                           "my module.ts:1:16",
		`import "nowhere";`:                           "Cannot find module 'nowhere'",
		``:                                            "its default export must be a function",
		`export const make = () => 1;`:                "its default export must be a function",
		`export default class A {}`:                   "found [class A]",
		`export default () => { throw null; };`:       "its factory threw null",
		`export default () => {};`:                    "a render(width) method, not undefined",
		`export default () => new Promise(() => {});`: "a promise that never settles",
		`console.log("bye"); process.exit(0);`:        "loading it ended the Node process (exit status 0); it printed:\n    bye",

		`import { writeSync } from "node:fs"; for (;;) writeSync(4, Buffer.alloc(1 << 20));`: "larger than the limit of 8 MiB",

		withMethods(`handleInput: 1`):                                "handleInput must be a function, not 1",
		withMethods(`render: () => "text"`):                          "the first render: render must return an array of strings, not 'text'",
		withMethods(`render: () => ["a", , "b"]`):                    "item 1 is undefined",
		withMethods(`render: () => ["x".repeat(60 << 20)]`):          "larger than the limit of 8 MiB",
		withMethods(`render: () => Array(99).fill("x".repeat(1e8))`): "larger than the limit of 8 MiB",
		withMethods(`render: () => ["é".repeat(5 << 20)]`):           "larger than the limit of 8 MiB",
		withMethods(`handleInput(d) { if (d == "b") d.no.way; }`):    "action 2 (key b): handleInput threw TypeError",
		withMethods(`async handleInput(d) { throw new Error(d); }`):  "action 1 (key a): handleInput threw Error: a",
		withMethods(`handleInput() { Promise.reject("stray"); }`):    "a promise made now or earlier threw 'stray'",
		withMethods(`handleInput() { process.exit(3); }`):            "action 1 (key a): handleInput or render ended the Node process (exit status 3)",
		withMethods(`handleInput() { process.kill(process.pid); }`):  "signal: terminated",
	} {
		_, err := replay.Run(s.ctx, s.module(source), replay.Options{}, pressed("a", "b", "c"))
		wantFailure(t, err, want)
	}
	for path, want := range map[string]string{"nowhere.ts": "module nowhere.ts: there is no such file", os.TempDir(): "it is not a file"} {
		_, err := replay.Run(s.ctx, replay.Module(path), replay.Options{}, nil)
		wantFailure(t, err, want)
	}
}

func TestAModuleThatNeverReturns(t *testing.T) {
	for want, source := range map[string]string{
		"loading it did not finish within 1s":                              `for (;;);`,
		"the first render: render did not finish within 1s":                withMethods(`render() { for (;;) console.log("busy"); }`),
		"action 1 (key a): handleInput or render did not finish within 1s": withMethods(`handleInput() { for (;;); }`),
	} {
		t.Run(want, func(t *testing.T) {
			s := newStage(t)
			replay.ShortenDeadline(t, strings.HasPrefix(want, "loading"), time.Second)
			_, err := replay.Run(s.ctx, s.module(source), replay.Options{}, pressed("a"))
			wantFailure(t, err, want)
		})
	}
}
