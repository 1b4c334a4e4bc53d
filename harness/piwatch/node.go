package piwatch

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"pivi/harness/network"
	"pivi/harness/sandbox"
	"pivi/internal/pi/model"
	"pivi/internal/proc/shell"
	"pivi/internal/toolchain"
)

//go:embed node
var nodeFiles embed.FS

// shimmedVariable tells node/preload.cjs that its Pi has come through the sandbox's pi command.
const shimmedVariable = "PIVI_E2E_SHIMMED"

// installOwnExtensions returns the paths of those that every Pi loads first.
func installOwnExtensions(cache string) ([]string, error) {
	path, err := model.Install(cache)
	if err != nil {
		return nil, err
	}
	sources := map[string][]byte{}
	files, _ := fs.Glob(nodeFiles, "node/*.ts") // The pattern is well formed.
	for _, file := range files {
		sources[filepath.Base(file)], _ = nodeFiles.ReadFile(file) // It was just listed.
	}
	dir, err := toolchain.StoreAll(cache, "harness", sources)
	return []string{path, filepath.Join(dir, "monitor.ts")}, err
}

const preloadName = ".preload.cjs"

// preloadOption needs no quotes, since a root's path is plain.
func preloadOption(box *sandbox.Sandbox) string { return "--require=" + box.Join("bin", preloadName) }

// installNode makes every Node in the sandbox run the preload, and its node command do so even in an empty
// environment. There it also trusts the stand-in services.
func installNode(box *sandbox.Sandbox, node string) error {
	preload, _ := nodeFiles.ReadFile("node/preload.cjs") // It is embedded.
	box.Setenv("NODE_OPTIONS", preloadOption(box))
	trust := fmt.Sprintf(`[ -f %[2]s ] && export %[1]s="${%[1]s:-%[2]s}"`, network.AuthorityVariable, network.AuthorityFile(box))
	return errors.Join(
		os.WriteFile(box.Join("bin", preloadName), preload, 0o600),
		box.AddCommand("node", trust+"\n"+fmt.Sprintf(`NODE_OPTIONS=%s" $NODE_OPTIONS" exec %s "$@"`, shell.Quote(preloadOption(box)), shell.Quote(node))),
	)
}
