package replay_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"

	"pivi/replay"
)

func pressed(names ...string) (actions []replay.Action) {
	for _, name := range names {
		actions = append(actions, replay.Action{Type: "key", Key: name})
	}
	return actions
}

func wantSame[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func wantFailure(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got %v\nwant an error with: %s", err, part)
	}
}

func mustRun(ctx context.Context, t *testing.T, factory replay.Factory, options replay.Options, actions ...replay.Action) replay.Recording {
	t.Helper()
	recording, err := replay.Run(ctx, factory, options, actions)
	if err != nil {
		t.Fatal(err)
	}
	return recording
}

// echo draws the last thing that it was given, always in the same slice.
type echo struct {
	host   replay.Host
	last   string
	lines  []string
	closed bool
}

func (e *echo) factory(_ context.Context, host replay.Host) (replay.Component, error) {
	e.host = host
	return e, nil
}

func (e *echo) Render(width int) ([]string, error) {
	e.lines[0] = fmt.Sprint(width, " ", e.last)
	return e.lines, nil
}

func (e *echo) HandleInput(data string) error {
	e.last = data
	e.host.RequestRender()
	e.host.RequestRender()
	if data == "boom" {
		return errors.New("\x1b]0;title\abroken")
	}
	return nil
}

func (e *echo) HandleModelResult(response replay.ModelCall) error {
	e.last = response.Text
	return nil
}

func (e *echo) Close() error {
	e.closed = true
	return nil
}

func TestEachActionAddsAFrame(t *testing.T) {
	component := &echo{lines: []string{""}}
	model := func(_ context.Context, request replay.ModelRequest) (replay.ModelCall, error) {
		return replay.ModelCall{Text: request.Thinking}, nil
	}
	got := mustRun(t.Context(), t, component.factory, replay.Options{Model: model}, []replay.Action{
		{Type: "key", Key: "Page-Down"},
		{Type: "input", Data: "\x1b[2J\xff"},
		{Type: "text", Text: "enter", Label: "typed"},
		{Type: "resize", Columns: 3},
		{Type: "resize", Rows: 2},
		{Type: "wait", MS: 1},
		{Type: "model", Prompt: "a"},
		{Type: "model", Prompt: "b", Model: "m:high"},
	}...)
	frame := func(label string, columns, rows, renders int, line string) replay.Frame {
		return replay.Frame{Label: label, Columns: columns, Rows: rows, Renders: renders, Lines: []string{line}}
	}
	wantSame(t, got, replay.Recording{
		Frames: []replay.Frame{
			frame("start", 50, 35, 0, "50 "),
			frame("key page-down", 50, 35, 2, "50 \x1b[6~"),
			frame(`input "\x1b[2J\xff"`, 50, 35, 2, "50 \x1b[2J\xff"),
			frame("typed", 50, 35, 2, "50 enter"),
			frame("resize 3x35", 3, 35, 0, "3 enter"),
			frame("resize 3x2", 3, 2, 0, "3 enter"),
			frame("wait 1 ms", 3, 2, 0, "3 enter"),
			frame(`model "a"`, 3, 2, 0, "3 low"),
			frame(`model "b"`, 3, 2, 0, "3 high"),
		},
		ModelCalls: []replay.ModelCall{{Prompt: "a", Text: "low"}, {Prompt: "b", Model: "m:high", Text: "high"}},
	})
	wantSame(t, component.closed, true)
}

func TestAFailureNamesItsActionAndAsksNoModel(t *testing.T) {
	component := &echo{lines: []string{""}}
	model := func(context.Context, replay.ModelRequest) (replay.ModelCall, error) { panic("asked") }
	_, err := replay.Run(t.Context(), component.factory, replay.Options{Model: model},
		[]replay.Action{{Type: "key", Key: "a"}, {Type: "text", Text: "boom"}, {Type: "model", Prompt: "a"}})
	wantSame(t, fmt.Sprint(err), `action 2 (text "boom"): broken`)
	wantSame(t, component.closed, true)
}

func TestBadInputIsRefusedBeforeAComponentIsMade(t *testing.T) {
	refuses := func(options replay.Options, actions []replay.Action, want string) {
		_, err := replay.Run(t.Context(), nil, options, actions)
		wantFailure(t, err, want)
	}
	refuses(replay.Options{Columns: -1}, nil, "columns must be from 1 to 1000, not -1")
	refuses(replay.Options{Rows: 1001}, nil, "rows must be from 1 to 1000, not 1001")
	refuses(replay.Options{}, slices.Repeat(pressed("a"), 10_001), "10001 actions, and the limit is 10000")
	for _, name := range []string{"entr", "ctrl+", "ctrl-c", "hyper+a", "f13", "\x1b", "\xff"} {
		refuses(replay.Options{}, pressed("up", name), fmt.Sprintf("action 2: unknown key %q", name))
	}
}

func TestFramesPastALimitAreRefused(t *testing.T) {
	for want, lines := range map[string][]string{
		"100001 lines, and the limit is 100000": make([]string, 100_001),
		"larger than the limit of 8 MiB":        {"", strings.Repeat("x", 8<<20)},
		"more than the limit of 256 MiB":        {"", strings.Repeat("x", 7<<20)},
	} {
		_, err := replay.Run(t.Context(), (&echo{lines: lines}).factory, replay.Options{}, slices.Repeat(pressed("a"), 40))
		wantFailure(t, err, want)
	}
}

func TestFrameHelpers(t *testing.T) {
	frame := replay.Frame{Label: "a\nlabel", Columns: 9, Rows: 2, Lines: []string{"\x1b[1ma  ", "b\x1b[2J", "c", "d"}}
	for scroll, top := range map[int]int{-1: 2, 0: 2, 1: 1, 2: 0, 99: 0} {
		wantSame(t, frame.Viewport(scroll), frame.Lines[top:top+2])
		wantSame(t, frame.Above(scroll), frame.Lines[:top])
	}
	wantSame(t, frame.Text(), "a\nb\nc\nd")
	recording := replay.Recording{Frames: []replay.Frame{frame}}
	wantSame(t, recording.Timeline(false), "--- frame 0: a label (9x2) ---\na\nb\nc\nd\n")
	wantSame(t, recording.Timeline(true), "--- frame 0: a label (9x2) ---\n\x1b[1ma  \x1b[0m\nb\nc\nd\n")
	wantSame(t, replay.TextFrame("柿柿\r\n\r\nabc\r\n"), replay.Frame{Label: "text", Columns: 4, Rows: 3, Lines: []string{"柿柿", "", "abc"}})
}

func TestTheBuiltinChat(t *testing.T) {
	model := func(context.Context, replay.ModelRequest) (replay.ModelCall, error) {
		return replay.ModelCall{Text: "A pear, \x1b[2Jor else a 柿 in winter."}, nil
	}
	actions := slices.Concat(pressed("up", "enter", "h", "i", "é", "backspace", "f5", "enter", "down", "down", "x"),
		[]replay.Action{{Type: "model", Prompt: "hi"}, {Type: "resize", Columns: 1}})
	frames := mustRun(t.Context(), t, replay.Builtin, replay.Options{Columns: 20, Model: model}, actions...).Frames
	wantSame(t, frames[12].Text(), `Replay chat
────────────────────
You
Review a change

You
hi

Pi
A pear, or else a 柿
in winter.

  Ask a question
→ Explain an error
  Review a change
────────────────────
> x`)
	wantFit(t, frames)
}

func wantFit(t *testing.T, frames []replay.Frame) {
	t.Helper()
	for _, frame := range frames {
		for _, line := range frame.Lines {
			if ansi.StringWidth(replay.Clean(line)) > frame.Columns {
				t.Errorf("%s: %q is wider than %d", frame.Label, line, frame.Columns)
			}
		}
	}
}
