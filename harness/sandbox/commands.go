package sandbox

import (
	"errors"
	"fmt"
	"os"
	"syscall"

	"pivi/internal/proc/shell"
)

// AddCommand puts a line of shell on the sandbox's PATH.
func (s *Sandbox) AddCommand(name, line string) error {
	// A fork while the script is open for writing would make running it fail as "text file busy".
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(s.Join("bin", name), []byte("#!/bin/sh\n"+line+"\n"), 0o700)
}

// AddLanguageServer puts lua-language-server on the sandbox's PATH. By itself it would write beside its binary.
func (s *Sandbox) AddLanguageServer() error {
	if s.config.LanguageServer == "" {
		return errors.New("this world was given no language server")
	}
	return s.AddCommand("lua-language-server", fmt.Sprintf(`exec %s --logpath=%s --metapath=%s "$@"`,
		shell.Quote(s.config.LanguageServer), shell.Quote(s.Join("tmp", "lua-log")), shell.Quote(s.Join("tmp", "lua-meta"))))
}
