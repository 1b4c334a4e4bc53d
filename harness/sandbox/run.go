package sandbox

import (
	"context"
	"fmt"
	"io"
	"os"
	"syscall"

	"pivi/harness/wait"
)

const maxOutputMiB = 16

// Run runs a program in the project to its end, with no input and with extra in its environment. It returns both
// streams of output, also with an error. When ctx ends, the program is killed with its process group.
func (p *Programs) Run(ctx context.Context, argv []string, extra map[string]string) (output string, err error) {
	nothing, err := os.Open(os.DevNull)
	if err != nil {
		return "", err
	}
	defer func() { _ = nothing.Close() }()
	// A pipe would stay open for as long as anything runs that the program left in the background.
	log, err := os.CreateTemp(p.sandbox.Root(), "output")
	if err != nil {
		return "", err
	}
	defer func() {
		_ = log.Close()
		_ = os.Remove(log.Name())
	}()
	spec := p.spec(argv)
	spec.Env = p.sandbox.EnvironWith(extra)
	process, err := p.supervisor.Spawn(spec, nothing, log, log)
	if err != nil {
		return "", err
	}
	tooLong := func() bool {
		info, err := log.Stat()
		return err == nil && info.Size() > maxOutputMiB<<20
	}
	p.changes.Until(ctx, func() bool { return wait.IsClosed(process.Done()) || tooLong() })
	ended := wait.IsClosed(process.Done())
	if !ended {
		// Each child of the supervisor leads a group of its own.
		_ = syscall.Kill(-process.Pid, syscall.SIGKILL)
		<-process.Done()
	}
	printed, err := io.ReadAll(io.NewSectionReader(log, 0, maxOutputMiB<<20))
	switch {
	case tooLong():
		err = wait.Final(fmt.Errorf("it printed more than %d MiB", maxOutputMiB))
	case !ended:
		err = fmt.Errorf("it did not end in time: %w", context.Cause(ctx))
	case process.ExitCode() != 0:
		err = fmt.Errorf("it failed (%s)", process.Status())
	}
	return string(printed), err
}
