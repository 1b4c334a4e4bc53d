package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
)

// firstCommitDate is fixed, so that the same files give the same hash in every run.
const firstCommitDate = "2026-01-01T12:00:00Z"

// makeRepository takes git as $0. The settings are the repository's own, so they hold in an emptied environment too.
// Git's upkeep runs in the background, where it would count as a leak.
const makeRepository = `set -e
"$0" init --quiet --initial-branch=main --template=
/bin/mkdir .git/hooks .git/info
"$0" config user.name Tester
"$0" config user.email tester@example.invalid
"$0" config commit.gpgSign false
"$0" config tag.gpgSign false
"$0" config gc.auto 0
"$0" config maintenance.auto false
"$0" add --all
"$0" commit --quiet --allow-empty --message "First commit"`

// FindGit returns the real git, whatever stands in for it in a sandbox.
func FindGit() (string, error) {
	git, err := exec.LookPath("git")
	if err != nil {
		return "", fmt.Errorf("install git 2.32 or newer: %w", err)
	}
	return git, nil
}

// MakeRepository makes the project a git repository, with one commit of all that is there.
func (s *Sandbox) MakeRepository(ctx context.Context) error {
	git, err := FindGit()
	if err != nil {
		return err
	}
	if _, err := os.Lstat(s.Join("project", ".git")); err == nil {
		return errors.New("the project has a .git already; commit more with a shell command")
	}
	// HOME may be the user's own.
	s.Setenv("GIT_CONFIG_GLOBAL", s.Join("home", ".gitconfig"))
	dates := map[string]string{"GIT_AUTHOR_DATE": firstCommitDate, "GIT_COMMITTER_DATE": firstCommitDate}
	if output, err := s.Programs.Run(ctx, []string{"/bin/sh", "-c", makeRepository, git}, dates); err != nil {
		return fmt.Errorf("git: %w\n%.3000s", err, output)
	}
	return nil
}
