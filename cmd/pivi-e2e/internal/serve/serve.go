// Package serve plays one scenario for a test in another process, which sends its steps as lines of JSON.
// The protocol is private: the npm package brings both of its ends.
package serve

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"pivi/cmd/pivi-e2e/internal/runner"
	"pivi/harness/sandbox"
	"pivi/internal/feature"
	"pivi/internal/toolchain"
	"pivi/steps"
)

// Server has all that does not come from the test's requests.
type Server struct {
	// Plan lacks its scenario and its tools.
	Plan   runner.Plan
	Finder *toolchain.Finder
	// Out is the folder below which each test's reports get one of their own.
	Out               string
	Requests          io.Reader
	Answers, Progress io.Writer
}

// session is a scenario under way.
type session struct {
	*runner.Live
	dictation *steps.Dictation
	requests  <-chan request
	answers   *json.Encoder
	// stepping ends, with the reason, when the test has failed or gone.
	stepping context.Context
	line     int
}

// Serve returns once the scenario has ended. A failure of that is an answer, and no error.
func (s Server) Serve(ctx context.Context) error {
	from := bufio.NewReader(s.Requests)
	first, err := readRequest(from)
	if err != nil || first.Begin == nil {
		return errors.Join(errors.New("this command is for the npm package's startSandbox"), err)
	}
	test := first.Begin
	folder, err := folderFor(s.Out, test)
	if err != nil {
		return err
	}
	if s.Plan.KeepIn != "" {
		s.Plan.KeepIn = filepath.Join(folder, "sandboxes")
	}
	// A test that runs out of time leaves an install to finish, or else each test would start it anew.
	installing, abandon := context.WithCancelCause(ctx)
	defer abandon(nil)
	stepping, cutShort := context.WithCancelCause(installing)
	defer cutShort(nil)
	run := &session{requests: listen(installing, from, abandon, cutShort), answers: json.NewEncoder(s.Answers), stepping: stepping, line: test.Line}
	if err := s.begin(installing, run, test); err != nil {
		return err
	}
	run.play(installing, test.Steps)
	result := run.End(ctx)
	if err := result.Save(folder); err != nil {
		return errors.Join(errors.New(result.Problems(folder)), fmt.Errorf("could not write the reports: %w", err))
	}
	return run.answers.Encode(answer{Ended: true, Problems: result.Problems(folder)})
}

// listen reads on while a step runs, so as to learn that the test has failed or gone.
func listen(ctx context.Context, from *bufio.Reader, gone, failed context.CancelCauseFunc) <-chan request {
	// There is room for a step and the end.
	requests := make(chan request, 2)
	go func() {
		for ctx.Err() == nil {
			next, err := readRequest(from)
			if err != nil {
				gone(err)
				return
			}
			requests <- next
			if next.End != nil && next.End.Failure != "" {
				failed(errTestFailed)
			}
		}
	}()
	return requests
}

func (s Server) begin(ctx context.Context, run *session, test *beginning) error {
	scenario := &feature.Scenario{File: &feature.File{Path: test.File}, Name: test.Name, Line: test.Line}
	run.dictation = steps.NewDictation(scenario)
	for _, first := range test.Steps {
		// One that cannot be spelt fails in its turn.
		if spelt, err := run.dictation.Spell(first.Phrase, first.Arguments); err == nil {
			scenario.Steps = append(scenario.Steps, spelt)
		}
	}
	pis, err := s.Finder.Find(ctx, toolchain.Needs{})
	if err != nil {
		return err
	}
	if err := sandbox.Sweep(ctx, pis[0]); err != nil {
		_, _ = fmt.Fprintln(s.Progress, "pivi-e2e: could not remove what an earlier run left:", err)
	}
	s.Plan.World.Tools = pis[0]
	s.Plan.Scenarios = []*feature.Scenario{scenario}
	run.Live, err = s.Plan.Begin(ctx, run.stepping, run.dictation, s.Finder, s.Progress)
	return err
}

// play returns when a step has failed, or the test has ended.
func (s *session) play(ctx context.Context, first []step) {
	for _, each := range first {
		if _, passed := s.step(ctx, each); !passed {
			return
		}
	}
	var value any
	for count, passed := 0, true; passed; count++ {
		_ = s.answers.Encode(answer{Value: value}) // The end of the requests tells of a test that has gone.
		select {
		case <-ctx.Done():
			s.failInTest(s.line, context.Cause(ctx))
			return
		case next := <-s.requests:
			if next.Step == nil {
				s.end(next.End, count)
				return
			}
			value, passed = s.step(ctx, *next.Step)
		}
	}
}

func (s *session) step(ctx context.Context, next step) (value any, passed bool) {
	spelt, err := s.dictation.Spell(next.Phrase, next.Arguments)
	spelt.Line = next.Line
	if err != nil {
		s.Fail(spelt, err)
		return nil, false
	}
	value, err = s.Step(ctx, spelt)
	return value, err == nil
}

// end is given the number of steps that the test sent after the first ones.
func (s *session) end(how *ending, count int) {
	switch {
	case how == nil:
		s.failInTest(s.line, errors.New("the request is neither a step nor the end"))
	case how.Failure != "":
		s.failInTest(how.Line, errors.New(how.Failure))
	case count == 0:
		s.failInTest(s.line, errors.New("the test ended before it gave its sandbox a step, so it checked nothing; is an await missing?"))
	}
}

func (s *session) failInTest(line int, err error) {
	s.Fail(feature.Step{Keyword: "* ", Text: "the test's own code", Line: line}, err)
}
