package steps

import (
	"context"
	"fmt"
	"time"

	"pivi/harness/sandbox"
)

// commandPause lies between two runs of a check's command. The end of each would else wake the wait for the next.
const commandPause = 50 * time.Millisecond

func init() {
	register(aboutPrograms, []definition{
		{
			`the project is a git repository`, `the project is a git repository`,
			"Makes it one, on the branch main, with one commit of all that is there. No git settings of yours or the system's apply.",
			vetted{
				func(*rehearsal, ...string) error {
					_, err := sandbox.FindGit()
					return err
				},
				func(s *Scenario) error { return s.inTime(s.world.Sandbox().MakeRepository) },
			},
		},
		{
			`the shell command {words} is run`, `the shell command "git switch -c topic" is run`,
			"Runs it with sh in the project, to its end. It must succeed.",
			func(s *Scenario, command string) error {
				s.world.Timeline().MarkAction()
				return s.inTime(func(ctx context.Context) error {
					_, err := s.shell(ctx, command)
					return err
				})
			},
		},
		{
			`the shell command {words} prints {sought}`, `the shell command "git log --oneline" prints "Fix"`,
			"It succeeds, with the text in its output or its errors. It is run again until then, so it should change nothing.",
			commandPrints,
		},
		{
			`the shell command {words} does not print {sought}`, `the shell command "git status --short" does not print "a.txt"`,
			"Once nothing is in flight, it succeeds without the text.",
			func(s *Scenario, command, text string) error {
				return s.atRest(func() error {
					return s.inTime(func(ctx context.Context) error {
						output, err := s.shell(ctx, command)
						if err != nil {
							return err
						}
						return expectLacks("the command's output", output, text)
					})
				})
			},
		},
	})
}

// inTime gives something that is done once the deadline of a wait.
func (s *Scenario) inTime(act func(context.Context) error) error {
	limit := s.world.Config().Timeout
	ctx, cancel := context.WithTimeoutCause(s.ctx, limit, fmt.Errorf("--timeout is %v", limit))
	defer cancel()
	return act(ctx)
}

func (s *Scenario) shell(ctx context.Context, command string) (string, error) {
	// Else `git status` takes the index's lock, and can make a git of the extension's fail.
	output, err := s.world.Sandbox().Programs.Run(ctx, []string{"/bin/sh", "-c", "--", command}, map[string]string{"GIT_OPTIONAL_LOCKS": "0"})
	if err != nil {
		return "", fmt.Errorf("expected the command to succeed, but %w\nits output: %s", err, show(output))
	}
	return output, nil
}

func commandPrints(s *Scenario, command, text string) error {
	var last error
	var ended time.Time
	return s.eventually(func(ctx context.Context) error {
		if time.Since(ended) < commandPause {
			return last
		}
		var output string
		if output, last = s.shell(ctx, command); last == nil {
			last = expectContains("the command's output", output, text)
		}
		ended = time.Now()
		return last
	})
}
