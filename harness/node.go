package harness

import (
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"pivi/internal/pi/model"
	"pivi/internal/toolchain"
)

//go:embed node
var nodeFiles embed.FS

// shimmedVariable tells node/preload.cjs that its Pi has come through the sandbox's pi command.
const shimmedVariable = "PIVI_E2E_SHIMMED"

// installExtensions returns the paths of those that every Pi loads first.
func installExtensions(cache string) ([]string, error) {
	path, err := model.Install(cache)
	if err != nil {
		return nil, err
	}
	sources := map[string][]byte{}
	for _, name := range []string{"witness.ts", "runner.ts", "fence.ts"} {
		sources[name], _ = nodeFiles.ReadFile("node/" + name) // It is embedded.
	}
	dir, err := toolchain.StoreAll(cache, "harness", sources)
	return []string{path, filepath.Join(dir, "witness.ts")}, err
}

// preloadOption needs no quotes, since a root's path is plain.
func (s *sandbox) preloadOption() string { return "--require=" + s.path("bin", ".preload.cjs") }

// installNode puts a node command in the sandbox that runs the preload even in an empty environment.
func (s *sandbox) installNode(node string) error {
	preload, _ := nodeFiles.ReadFile("node/preload.cjs") // It is embedded.
	return errors.Join(
		os.WriteFile(s.path("bin", ".preload.cjs"), preload, 0o600),
		s.addCommand("node", fmt.Sprintf(`NODE_OPTIONS=%s" $NODE_OPTIONS" exec %s "$@"`, shellQuoted(s.preloadOption()), shellQuoted(node))),
	)
}

// addCommand puts a line of shell on the sandbox's PATH.
func (s *sandbox) addCommand(name, line string) error {
	// A fork while the script is open for writing would make running it fail as "text file busy".
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(s.path("bin", name), []byte("#!/bin/sh\n"+line+"\n"), 0o700)
}

func shellQuoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
