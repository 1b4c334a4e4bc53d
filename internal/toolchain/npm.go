package toolchain

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// NPMProject is a package.json with its lockfile.
type NPMProject struct {
	Name               string // names its folder in the cache
	Title              string // names it in progress messages
	Manifest, Lockfile []byte
}

// NPM returns the project's node_modules folder, installing it with the given Node on first use.
func (c *Cache) NPM(ctx context.Context, node string, project NPMProject) (string, error) {
	var wanted manifest
	if err := json.Unmarshal(project.Manifest, &wanted); err != nil {
		return "", fmt.Errorf("package.json of %s: %w", project.Title, err)
	}
	dir, err := c.ensure(ctx, recipe{
		name:  fmt.Sprintf("%s-%.6x", project.Name, sha256.Sum256(project.Lockfile)),
		title: project.Title + " from npm",
		build: func(dir string) error { return c.cleanInstall(ctx, node, dir, project) },
		check: func(dir string) error {
			for name := range wanted.Dependencies {
				if _, err := readManifest(filepath.Join(dir, "node_modules", name)); err != nil {
					return err
				}
			}
			return nil
		},
	})
	if err != nil {
		return "", err
	}
	// Node's loader and its permission model both work with real paths.
	return filepath.EvalSymlinks(filepath.Join(dir, "node_modules"))
}

// findNPM prefers the npm that came with node.
func findNPM(node string) (string, error) {
	npm, err := locate(filepath.Join(filepath.Dir(node), "npm"))
	if err != nil {
		if npm, err = locate("npm"); err != nil {
			return "", fmt.Errorf("%w: install your system's npm package, or a Node from %s", err, nodeJS.download)
		}
	}
	return npm, nil
}

func (c *Cache) cleanInstall(ctx context.Context, node, dir string, project NPMProject) error {
	npm, err := findNPM(node)
	if err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o750); err != nil {
		return err
	}
	for name, content := range map[string][]byte{"package.json": project.Manifest, "package-lock.json": project.Lockfile} {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			return err
		}
	}
	cmd := exec.CommandContext(ctx, npm, "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier",
		"--cache", filepath.Join(c.dir, "downloads", "npm"))
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), pathWith(node))
	return runInstaller(cmd)
}

// manifest is the part of a package.json that matters here.
type manifest struct {
	Name         string
	Version      string
	Dependencies map[string]string
}

func readManifest(dir string) (manifest, error) {
	var parsed manifest
	content, err := os.ReadFile(filepath.Join(dir, "package.json"))
	if err == nil {
		err = json.Unmarshal(content, &parsed)
	}
	return parsed, err
}
