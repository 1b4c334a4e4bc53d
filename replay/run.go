package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"pivi/internal/term/keys"
)

// Options adjusts a replay. The zero value is 50 columns by 35 rows, with the real Pi for model actions.
type Options struct {
	Columns, Rows int
	Model         ModelRunner
}

// step is what comes before a frame, and the size to draw it at.
type step struct {
	Input    string     `json:"input,omitempty"`
	WaitMS   int        `json:"wait,omitempty"`
	Response *ModelCall `json:"response,omitempty"`
	Width    int        `json:"width,omitempty"`
	Rows     int        `json:"rows,omitempty"`
}

// player takes many steps at once, so that a component in another process need not wait between them.
type player interface {
	play(ctx context.Context, steps []step, drawn func(lines []string) error) error
}

// recorder holds a replay that is planned in full and drawn so far.
type recorder struct {
	actions []Action
	steps   []step  // one for each frame
	frames  []Frame // those before next have their lines
	next    int
	bytes   int
	calls   []ModelCall
	renders atomic.Int64
}

// RequestRender makes the recorder the component's Host.
func (r *recorder) RequestRender() { r.renders.Add(1) }

// Run makes a component and replays the actions on it. It checks every action before it starts.
// An error names the action, counted from 1, and its text is cleaned.
func Run(ctx context.Context, factory Factory, options Options, actions []Action) (Recording, error) {
	r := &recorder{actions: actions, calls: []ModelCall{}}
	err := r.plan(options)
	if err == nil {
		err = r.record(ctx, factory, options.Model)
	}
	if err != nil {
		return Recording{}, cleanedError{cmp.Or(ctx.Err(), err)}
	}
	return Recording{Frames: r.frames, ModelCalls: r.calls}, nil
}

type cleanedError struct{ error }

func (e cleanedError) Error() string { return Clean(e.error.Error()) }

func (e cleanedError) Unwrap() error { return e.error }

func (r *recorder) plan(options Options) error {
	if err := checkOptionalSize(options.Columns, options.Rows); err != nil {
		return err
	}
	if err := checkActionCount(len(r.actions)); err != nil {
		return err
	}
	columns := cmp.Or(options.Columns, defaultColumns)
	rows := cmp.Or(options.Rows, defaultRows)
	r.steps = []step{{Width: columns, Rows: rows}}
	r.frames = []Frame{{Label: "start", Columns: columns, Rows: rows}}
	for i, action := range r.actions {
		if err := action.Validate(); err != nil {
			return fmt.Errorf("action %d: %w", i+1, err)
		}
		var next step
		switch action.Type {
		case "input":
			next.Input = action.Data
		case "text":
			next.Input = action.Text
		case "key":
			next.Input, _ = keys.FromPi(action.Key) // Validate knew the key
		case "wait":
			next.WaitMS = cmp.Or(action.MS, defaultWaitMS)
		case "resize":
			columns = cmp.Or(action.Columns, columns)
			rows = cmp.Or(action.Rows, rows)
		}
		next.Width = columns
		next.Rows = rows
		r.steps = append(r.steps, next)
		r.frames = append(r.frames, Frame{Label: cmp.Or(action.Label, action.describe(columns, rows)), Columns: columns, Rows: rows})
	}
	return nil
}

func (r *recorder) record(ctx context.Context, factory Factory, ask ModelRunner) (err error) {
	component, err := factory(ctx, r)
	if err != nil {
		return err
	}
	if component == nil {
		return errors.New("the factory returned no component")
	}
	if closer, ok := component.(io.Closer); ok {
		defer func() { err = cmp.Or(err, closer.Close()) }()
	}
	target, ok := component.(player)
	if !ok {
		target = goPlayer{component}
	}
	if ask == nil {
		ask = askPi
	}
	if err = r.play(ctx, target, ask); err == nil || r.next >= len(r.frames) {
		return err
	}
	return atFrame(r.next, r.frames[r.next], err)
}

// atFrame names the action whose frame could not be drawn.
func atFrame(number int, frame Frame, err error) error {
	if number == 0 {
		return fmt.Errorf("the first render: %w", err)
	}
	return fmt.Errorf("action %d (%s): %w", number, frame.Label, err)
}

// play stops before each model action, so that a model is asked only if all before it went well.
func (r *recorder) play(ctx context.Context, target player, ask ModelRunner) error {
	for i, action := range r.actions {
		if action.Type != "model" {
			continue
		}
		if err := target.play(ctx, r.steps[r.next:i+1], r.keep); err != nil {
			return err
		}
		call, err := ask(ctx, ModelRequest{action.Prompt, action.Model, action.thinking()})
		if err != nil {
			return err
		}
		call.Prompt = action.Prompt
		call.Model = cmp.Or(call.Model, action.Model)
		r.calls = append(r.calls, call)
		r.steps[i+1].Response = &call
	}
	return target.play(ctx, r.steps[r.next:], r.keep)
}

// keep fills in the next frame. It copies the lines, since a component may reuse its slice.
func (r *recorder) keep(lines []string) error {
	const perLine = 16 // what even an empty string takes up
	size := 0
	for _, line := range lines {
		size += len(line)
	}
	r.bytes += size + perLine*len(lines)
	switch {
	case len(lines) > maxFrameLines:
		return fmt.Errorf("the frame has %d lines, and the limit is %d", len(lines), maxFrameLines)
	case size > maxFrameBytes:
		return errFrameTooLarge
	case r.bytes > maxRecordingBytes:
		return fmt.Errorf("the frames add up to more than the limit of %d MiB: replay fewer actions", maxRecordingBytes>>20)
	}
	frame := &r.frames[r.next]
	frame.Lines = append([]string{}, lines...)
	frame.Renders = int(r.renders.Swap(0))
	r.next++
	return nil
}

var errFrameTooLarge = fmt.Errorf("the frame is larger than the limit of %d MiB", maxFrameBytes>>20)

// goPlayer plays a component in this process.
type goPlayer struct{ Component }

func (p goPlayer) play(ctx context.Context, steps []step, drawn func([]string) error) error {
	for _, next := range steps {
		if err := p.act(ctx, next); err != nil {
			return err
		}
		lines, err := p.Render(next.Width)
		if err != nil {
			return err
		}
		if err := drawn(lines); err != nil {
			return err
		}
	}
	return nil
}

func (p goPlayer) act(ctx context.Context, next step) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if handler, ok := p.Component.(InputHandler); ok && next.Input != "" {
		return handler.HandleInput(next.Input)
	}
	if handler, ok := p.Component.(ModelResultHandler); ok && next.Response != nil {
		return handler.HandleModelResult(*next.Response)
	}
	if next.WaitMS == 0 {
		return nil
	}
	select {
	case <-time.After(time.Duration(next.WaitMS) * time.Millisecond):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
