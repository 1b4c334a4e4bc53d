// Package sandbox is the place of one scenario: a temporary folder with a project and a home, an
// environment, and the programs that run there.
package sandbox

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"pivi/harness/wait"
	"pivi/internal/proc/standin"
	"pivi/internal/toolchain"
)

const agentDir = "home/.pi/agent"

// Config says what a sandbox is given.
type Config struct {
	Tools toolchain.Tools
	// LanguageServer is lua-language-server, for AddLanguageServer. It may be empty.
	LanguageServer string
	// UserConfig gives programs the user's real home and agent folder.
	UserConfig bool
}

// Sandbox is made by New, and ends with Programs.EndAll and then Remove.
type Sandbox struct {
	Settings *Settings
	Programs *Programs

	config Config
	root   *root
	// standIns is nil until a scenario has one.
	standIns *standin.Set

	mu  sync.Mutex
	env map[string]string
}

// New makes a sandbox. changes is fired whenever one of its programs ends.
func New(config Config, changes *wait.Signal) (*Sandbox, error) {
	root, err := newRoot()
	if err != nil {
		return nil, fmt.Errorf("create the sandbox: %w", err)
	}
	s := &Sandbox{config: config, root: root}
	s.env = s.environment()
	s.Settings = watchSettings(s.AgentDir(), config.UserConfig)
	if err = s.makeFolders(); err == nil {
		s.Programs, err = newPrograms(s, changes)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("set up the sandbox: %w", err), root.remove())
	}
	return s, nil
}

func (s *Sandbox) makeFolders() error {
	tools := s.config.Tools
	errs := []error{os.MkdirAll(compiledExtensions(tools), 0o700)}
	for _, dir := range []string{"project", agentDir, "tmp", "run", "bin"} {
		errs = append(errs, os.MkdirAll(s.Join(dir), 0o700))
	}
	for link, target := range map[string]string{
		// So "../agent" leads there from the project, in a step and in a shell alike.
		"agent": agentDir,
		// Pi's TypeScript loader keeps what it compiled in $TMPDIR/jiti.
		"tmp/jiti": compiledExtensions(tools),
	} {
		errs = append(errs, os.Symlink(target, s.Join(link)))
	}
	return errors.Join(append(errs, s.AddTools(tools))...)
}

// AddTools puts Neovim and ripgrep on the sandbox's PATH, if the tools have them and they are not yet there.
func (s *Sandbox) AddTools(tools toolchain.Tools) error {
	for name, target := range map[string]string{"nvim": tools.Nvim, "rg": tools.Ripgrep} {
		if target == "" {
			continue
		}
		if err := os.Symlink(target, s.Join("bin", name)); err != nil && !errors.Is(err, os.ErrExist) {
			return err
		}
	}
	return nil
}

// Remove closes what led to the sandbox's programs, and deletes its files.
func (s *Sandbox) Remove() error {
	s.Programs.release()
	return s.root.remove()
}

// Root is the sandbox's folder. Its length is the same in every run.
func (s *Sandbox) Root() string { return s.root.path }

// Join gives a path below Root.
func (s *Sandbox) Join(parts ...string) string {
	return filepath.Join(append([]string{s.Root()}, parts...)...)
}

// Project is the folder in which programs start.
func (s *Sandbox) Project() string { return s.Join("project") }

// AgentDir is Pi's default folder, in the sandbox's home.
func (s *Sandbox) AgentDir() string { return s.Join(agentDir) }

// SessionDir is the folder in which Pi stores the project's sessions by default. Pi makes it.
func (s *Sandbox) SessionDir() string {
	name := strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace(strings.TrimPrefix(s.Project(), "/"))
	return s.Join(agentDir, "sessions", "--"+name+"--")
}
