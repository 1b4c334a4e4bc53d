package toolchain

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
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
	dir, err := c.ensure(ctx, recipe{
		name:  fmt.Sprintf("%s-%.6x", project.Name, sha256.Sum256(project.Lockfile)),
		title: project.Title + " from npm",
		build: func(dir string) error { return c.cleanInstall(ctx, node, dir, project) },
		check: hasDependencies,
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
	cmd, err := c.npmCommand(ctx, node, dir, "ci")
	if err != nil {
		return err
	}
	if err := writeProject(dir, map[string][]byte{"package.json": project.Manifest, "package-lock.json": project.Lockfile}); err != nil {
		return err
	}
	return runInstaller(cmd)
}

func (c *Cache) npmCommand(ctx context.Context, node, dir string, args ...string) (*exec.Cmd, error) {
	npm, err := findNPM(node)
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, npm, append(args, "--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier",
		"--cache", filepath.Join(c.dir, "downloads", "npm"))...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), pathWith(node))
	return cmd, nil
}

func writeProject(dir string, files map[string][]byte) error {
	err := os.Mkdir(dir, 0o750)
	for name, content := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	return err
}

// hasDependencies says which of those in a folder's package.json are not in its node_modules.
func hasDependencies(dir string) error {
	wanted, err := readManifest(dir)
	for name := range wanted.Dependencies {
		_, missing := os.Stat(filepath.Join(dir, "node_modules", name, "package.json"))
		err = errors.Join(err, missing)
	}
	return err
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
