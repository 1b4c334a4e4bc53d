package toolchain

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// piVersion is the one that a built-in project pins.
func (p NPMProject) piVersion() string {
	var pinned manifest
	_ = json.Unmarshal(p.Manifest, &pinned) // It is embedded.
	return pinned.Dependencies[piPackageName]
}

// PinnedPi is the version that a run has unless it chooses another.
func PinnedPi() string { return newestPi.piVersion() }

func pinnedProject(version string) (NPMProject, bool) {
	for _, project := range []NPMProject{newestPi, oldestPi} {
		if project.piVersion() == version {
			return project, true
		}
	}
	return NPMProject{}, false
}

func refuseOldPi(version string) error {
	if oldest := oldestPi.piVersion(); older(version, oldest) {
		return fmt.Errorf("version %s is older than %s, the oldest that is supported", version, oldest)
	}
	return nil
}

func badRelease(given string, cause error) error {
	return fmt.Errorf("cannot use %q as Pi (--pi or PIVI_E2E_PI): %w\n`npm view %s versions` lists the versions", given, cause, piPackageName)
}

// isOpen reports whether the registry must be asked. It need not be about a version that is pinned or installed.
func (c piChoice) isOpen(cache *Cache) bool {
	if _, pinned := pinnedProject(c.release); pinned || c.path != "" || c.settled {
		return false
	}
	return !exactVersion.MatchString(c.release) || hasDependencies(filepath.Join(cache.dir, layout, releaseFolder(c.release))) != nil
}

// settle turns a release into one version that exists.
func (c piChoice) settle(ctx context.Context, cache *Cache, node string) (_ piChoice, err error) {
	if !c.isOpen(cache) {
		return c, nil
	}
	c.settled = true
	if c.release, err = newestMatch(ctx, node, c.release); err == nil {
		err = refuseOldPi(c.release)
	}
	if err != nil {
		return c, badRelease(c.given, err)
	}
	return c, nil
}

var errNoSuchVersion = errors.New("the registry has no such version")

func newestMatch(ctx context.Context, node, release string) (string, error) {
	// With an empty cache, npm has no old answer to fall back on.
	dir, err := os.MkdirTemp("", "pivi-probe-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	output, err := (&Cache{dir: dir}).Installer(node).npm(ctx, dir, "view", "--json", piPackageName+"@"+release, "version")
	// npm prints one version, a list of them, an error or nothing.
	var one string
	var versions []string
	var failed struct{ Error struct{ Summary string } }
	for _, shape := range []any{&one, &versions, &failed} {
		_ = json.Unmarshal([]byte(output), shape)
	}
	versions = slices.DeleteFunc(append(versions, one), func(version string) bool { return !exactVersion.MatchString(version) })
	switch {
	case err != nil && failed.Error.Summary != "No match found for version "+release:
		return "", fmt.Errorf("could not ask the registry: %w", err)
	case len(versions) == 0:
		return "", errNoSuchVersion
	}
	return slices.MaxFunc(versions, compareVersions), nil
}

func releaseFolder(version string) string { return "pi-v" + version }

// releasedPi installs a version that has no lockfile here, with the dependencies that npm gives it on that day.
func releasedPi(ctx context.Context, cache *Cache, node, version string) (piInstall, error) {
	dir, err := cache.ensure(ctx, recipe{
		name:  releaseFolder(version),
		title: "Pi " + version + " from npm",
		build: func(dir string) error {
			project := encode(map[string]any{"private": true, "dependencies": map[string]string{piPackageName: version}})
			if err := writeProject(dir, map[string][]byte{"package.json": project}); err != nil {
				return err
			}
			_, err := cache.Installer(node).npm(ctx, dir, "install")
			return err
		},
		check: hasDependencies,
	})
	if err != nil {
		return piInstall{}, fmt.Errorf("cannot install Pi %s: %w", version, err)
	}
	return installedPi(node, filepath.Join(dir, "node_modules"))
}
