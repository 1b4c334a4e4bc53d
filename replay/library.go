package replay

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// libraryRequest has the fields of all operations. npm/src/replay/program.ts is the other side.
type libraryRequest struct {
	Recording
	Columns *int              `json:"columns"`
	Rows    *int              `json:"rows"`
	Actions []json.RawMessage `json:"actions"`
	Before  int               `json:"before"` // counts the actions or the frames of earlier requests
	Bytes   int               `json:"bytes"`  // the size of those frames
	Text    string            `json:"text"`
	Label   string            `json:"label"`
	Styled  bool              `json:"styled"`
	RootDir *string           `json:"rootDir"`
	Format  string            `json:"format"`
}

var libraryOperations = map[string]func(libraryRequest) (any, error){
	"plan": libraryRequest.plan, "keep": libraryRequest.keep, "strip": libraryRequest.strip, "text": libraryRequest.text,
	"timeline": libraryRequest.timeline, "bundle": libraryRequest.bundle, "snapshot": libraryRequest.snapshot,
}

// AnswerLibrary does one operation for the npm package, whose components live in a test's own process.
// The request and the reply are JSON of a form that is private to one version.
func AnswerLibrary(operation string, in io.Reader, out io.Writer) error {
	do := libraryOperations[operation]
	if do == nil {
		return fmt.Errorf("unknown operation %s", quote(operation))
	}
	var request libraryRequest
	if err := json.NewDecoder(in).Decode(&request); err != nil {
		return explainWrongArgument(err)
	}
	if err := request.check(); err != nil {
		return err
	}
	reply, err := do(request)
	if err != nil {
		return err
	}
	return json.NewEncoder(out).Encode(reply)
}

func explainWrongArgument(err error) error {
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return err
	}
	wanted := map[reflect.Kind]string{
		reflect.Int: "a whole number", reflect.String: "a string", reflect.Bool: "a boolean", reflect.Slice: "an array",
	}[wrong.Type.Kind()]
	name := wrong.Field[strings.LastIndex(wrong.Field, ".")+1:]
	return fmt.Errorf("%s: expected %s, found %s", name, cmp.Or(wanted, "an object"), wrong.Value)
}

func (q libraryRequest) check() (err error) {
	if q.Columns != nil {
		err = checkSize("columns", *q.Columns)
	}
	if q.Rows != nil {
		err = cmp.Or(err, checkSize("rows", *q.Rows))
	}
	if q.RootDir != nil && strings.TrimSpace(*q.RootDir) == "" {
		err = cmp.Or(err, errors.New("rootDir is blank"))
	}
	return err
}

func given[T any](value *T) (zero T) {
	if value == nil {
		return zero
	}
	return *value
}

// plan gives a step for the first render, and one for each action.
func (q libraryRequest) plan() (any, error) {
	if err := checkActionCount(q.Before + len(q.Actions)); err != nil {
		return nil, err
	}
	r := &recorder{actions: make([]Action, len(q.Actions))}
	for i, written := range q.Actions {
		if err := r.actions[i].UnmarshalJSON(written); err != nil {
			return nil, fmt.Errorf("action %d: %w", q.Before+i+1, err)
		}
	}
	if err := r.plan(Options{Columns: given(q.Columns), Rows: given(q.Rows)}); err != nil {
		return nil, err
	}
	type question struct {
		Prompt   string `json:"prompt"`
		Model    string `json:"model,omitempty"`
		Thinking string `json:"thinking"`
	}
	type planned struct {
		step
		Label    string    `json:"label"`
		Question *question `json:"question,omitempty"`
	}
	steps := make([]planned, len(r.steps))
	for i := range steps {
		steps[i] = planned{step: r.steps[i], Label: Clean(r.frames[i].Label)}
	}
	for i, action := range r.actions {
		if action.Type == "model" {
			steps[i+1].Question = &question{action.Prompt, action.Model, action.thinking()}
		}
	}
	return map[string]any{"stage": stageOf(r.steps[0]), "steps": steps}, nil
}

// keep holds drawn frames to the limits, and cleans them.
func (q libraryRequest) keep() (any, error) {
	r := &recorder{frames: q.Frames, bytes: q.Bytes}
	for i, frame := range q.Frames {
		r.renders.Store(int64(frame.Renders))
		if err := r.keep(frame.Lines); err != nil {
			return nil, atFrame(q.Before+i, frame, err)
		}
	}
	return struct {
		Recording
		Bytes int `json:"bytes"`
	}{q.Cleaned(), r.bytes}, nil
}

func (q libraryRequest) strip() (any, error) { return ansi.Strip(Clean(q.Text)), nil }

func (q libraryRequest) text() (any, error) {
	frame := TextFrame(q.Text)
	frame.Label = cmp.Or(Clean(q.Label), frame.Label)
	frame.Columns = cmp.Or(given(q.Columns), frame.Columns)
	frame.Rows = cmp.Or(given(q.Rows), frame.Rows)
	return frame, nil
}

func (q libraryRequest) timeline() (any, error) {
	if q.Frames == nil {
		return nil, errors.New("there are no frames to format: give the awaited result of a replay")
	}
	return q.Timeline(q.Styled), nil
}

func (q libraryRequest) bundle() (any, error) { return SaveBundle(given(q.RootDir), q.Recording) }

func (q libraryRequest) snapshot() (any, error) {
	if len(q.Frames) != 1 || q.Frames[0].Lines == nil {
		return nil, errors.New("a snapshot takes one frame, such as a result's last")
	}
	format := strings.ToLower(q.Format)
	if format == "ansi" {
		format = "ans"
	}
	return SaveSnapshot(given(q.RootDir), q.Frames[0], format)
}
