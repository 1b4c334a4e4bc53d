package harness

import (
	"errors"
	"os"

	"pivi/internal/proc/keeper"
)

// program is a child of the keeper, with this side of its standard input and output.
type program struct {
	*keeper.Process
	stdin, stdout *os.File
}

// spawn starts a program in the project. Its standard error goes to the file errorLog.
func (w *World) spawn(argv []string, errorLog string) (*program, error) {
	stderr, err := os.Create(errorLog)
	if err != nil {
		return nil, err
	}
	defer func() { _ = stderr.Close() }()
	theirInput, stdin, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = theirInput.Close() }()
	stdout, theirOutput, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, stdin.Close())
	}
	defer func() { _ = theirOutput.Close() }()
	w.pipes = append(w.pipes, stdin, stdout)
	spec := keeper.Spec{Argv: argv, Env: w.Environ(), Dir: w.Project()}
	process, err := w.keeper.Spawn(spec, theirInput, theirOutput, stderr)
	if err != nil {
		return nil, err
	}
	return &program{Process: process, stdin: stdin, stdout: stdout}, nil
}

func isClosed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}
