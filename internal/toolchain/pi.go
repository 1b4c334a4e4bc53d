package toolchain

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
)

const piPackageName = "@earendil-works/pi-coding-agent"

var (
	//go:embed npm/package.json
	piManifest []byte
	//go:embed npm/package-lock.json
	piLockfile []byte
	//go:embed npm-oldest/package.json
	oldestPiManifest []byte
	//go:embed npm-oldest/package-lock.json
	oldestPiLockfile []byte

	newestPi = NPMProject{Name: "pi", Title: "Pi", Manifest: piManifest, Lockfile: piLockfile}
	oldestPi = NPMProject{Name: "pi", Title: "the oldest Pi", Manifest: oldestPiManifest, Lockfile: oldestPiLockfile}

	piBanner = regexp.MustCompile(`^\d+\.\d+\.\d+\S*$`)
)

// piInstall is a way to start Pi, and the npm package that goes with it.
type piInstall struct {
	argv    []string
	folder  string
	version string
	// name and choice are Tools.PiName and Tools.PiChoice.
	name, choice string
}

// nodeModules allows for both of npm's layouts: nested in a global install, side by side in a project.
func (p piInstall) nodeModules() string {
	nested := filepath.Join(p.folder, "node_modules")
	if _, err := os.Stat(filepath.Join(nested, "@earendil-works")); err == nil {
		return nested
	}
	return filepath.Dir(filepath.Dir(p.folder))
}

// resolvePi returns the Pi of a settled choice.
func resolvePi(ctx context.Context, cache *Cache, node string, choice piChoice) (piInstall, error) {
	if project, pinned := pinnedProject(choice.release); pinned {
		return pinnedPi(ctx, cache, node, project)
	}
	if choice.release != "" {
		return releasedPi(ctx, cache, node, choice.release)
	}
	chosen := choice.path
	if pi, ok := packagedPi(node, chosen); ok {
		return pi, nil
	}
	version, err := askPiVersion(ctx, node, chosen)
	if err != nil {
		return piInstall{}, badPi(chosen, err)
	}
	// A wrapper or a compiled Pi brings no package, so the pinned one supplies the libraries.
	pinned, err := pinnedPi(ctx, cache, node, newestPi)
	return piInstall{argv: []string{chosen}, folder: pinned.folder, version: version}, err
}

func pinnedPi(ctx context.Context, cache *Cache, node string, project NPMProject) (piInstall, error) {
	modules, err := cache.NPM(ctx, node, project)
	if err != nil {
		return piInstall{}, fmt.Errorf("cannot install Pi: %w\nTry again, or run `npm install -g %s` and pass --pi pi",
			err, piPackageName)
	}
	return installedPi(node, modules)
}

func installedPi(node, modules string) (piInstall, error) {
	pi, ok := packagedPi(node, filepath.Join(modules, ".bin", "pi"))
	if !ok {
		return piInstall{}, fmt.Errorf("the installed Pi is damaged: remove %s and try again", filepath.Dir(modules))
	}
	return pi, nil
}

// packagedPi recognises a script inside Pi's npm package. It is run with our Node, since its #! line may find an old one.
func packagedPi(node, executable string) (piInstall, bool) {
	script, err := filepath.EvalSymlinks(executable)
	if err != nil || filepath.Ext(script) != ".js" {
		return piInstall{}, false
	}
	for dir := filepath.Dir(script); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if found, err := readManifest(dir); err == nil && found.Name == piPackageName {
			return piInstall{argv: []string{node, script}, folder: dir, version: found.Version}, true
		}
	}
	return piInstall{}, false
}

// askPiVersion gives Pi a throwaway agent folder, so that it cannot write to the user's.
func askPiVersion(ctx context.Context, node, executable string) (string, error) {
	agent, err := os.MkdirTemp("", "pivi-probe-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(agent)
	output, err := probe(ctx, []string{pathWith(node), "PI_CODING_AGENT_DIR=" + agent}, executable, "--version")
	if err == nil && !piBanner.MatchString(output) {
		err = fmt.Errorf("it is not Pi: --version printed %.60q", output)
	}
	return output, err
}

func badPi(name string, cause error) error {
	return fmt.Errorf("cannot use %q as Pi (--pi or PIVI_E2E_PI): %w\nLeave it unset, give one version or \"latest\", or install Pi with `npm install -g %s`",
		name, cause, piPackageName)
}
