package serve

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"pivi/internal/files/bounded"
)

const maxRequestMiB = 64

// request is a line from the test, with one of its fields set. The first has Begin. Only End may come before the
// answer to the one before. npm/src/sandbox/connection.ts has the same shapes.
type request struct {
	Begin *beginning
	Step  *step
	End   *ending
}

type beginning struct {
	// Name, File and Line are the test's.
	Name, File string
	Line       int
	// Identity tells the sandbox from all others of that file, and is the same in each run.
	Identity string
	// Steps are the first ones. Their packages are installed side by side.
	Steps []step
}

type step struct {
	Phrase    string
	Arguments []any
	Line      int
}

type ending struct {
	// Failure is set if the test has failed by itself, at Line. It cuts a step short.
	Failure string
	Line    int
}

// answer is a line to the test. The one that has Ended is the last: it answers End, or a step that failed.
type answer struct {
	Value any  `json:"value,omitempty"`
	Ended bool `json:"ended,omitempty"`
	// Problems is empty if the scenario passed and every guard held.
	Problems string `json:"problems,omitempty"`
}

var (
	errTestGone   = errors.New("the test's process has gone")
	errTestFailed = errors.New("the test failed or ran out of time during this step")
)

func readRequest(from *bufio.Reader) (next request, err error) {
	line, err := bounded.ReadLine(from, maxRequestMiB<<20)
	switch {
	case errors.Is(err, io.EOF):
		return next, errTestGone
	case errors.Is(err, bufio.ErrTooLong):
		return next, fmt.Errorf("a step's arguments may have up to %d MiB; put the text in a fixture", maxRequestMiB)
	case err == nil:
		err = json.Unmarshal(line, &next)
	}
	if err != nil {
		return next, fmt.Errorf("cannot read the test's request: %w", err)
	}
	return next, nil
}
