// Package pack builds the npm packages: a main one with the JavaScript, and one with the binaries for each platform.
package pack

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"pivi/internal/toolchain"
	"pivi/npm"
	linters "pivi/tools/lint/npm"
)

const mainName = "pivi-e2e"

// Builder makes packages from the repository at Root. Each is a folder of Out, which is absolute, and a tarball beside it.
type Builder struct {
	Root, Out string
	Tools     toolchain.Tools
}

// Main builds the package that users import, and returns its tarball. It names no systems and no engines: where they
// did not fit, npm would leave an optional package out in silence, and the launcher could not say why.
func (b Builder) Main(ctx context.Context) (string, error) {
	var manifest map[string]any
	if err := json.Unmarshal(npm.Manifest, &manifest); err != nil {
		return "", err
	}
	binaries := map[string]string{}
	for _, platform := range Platforms {
		binaries[platform.packageName()] = npm.Version()
	}
	manifest["optionalDependencies"] = binaries
	return b.build(mainName, manifest, func(dir string) error {
		readme, err := os.ReadFile(filepath.Join(b.Root, "npm", "README.md"))
		return errors.Join(err, os.WriteFile(filepath.Join(dir, "README.md"), readme, 0o666), b.compileTypeScript(ctx, filepath.Join(dir, "lib")))
	})
}

// Binaries builds a platform's package, and returns its tarball.
func (b Builder) Binaries(ctx context.Context, platform Platform, compile Compiler) (string, error) {
	manifest := map[string]any{
		"name": platform.packageName(), "version": npm.Version(),
		"description": fmt.Sprintf("The binaries of %s for %s", mainName, platform),
		"os":          []string{platform.OS}, "cpu": []string{platform.CPU},
		"preferUnplugged": true, // Yarn would keep them in a zip file.
	}
	return b.build(platform.packageName(), manifest, func(dir string) error {
		return compile(ctx, b.Root, platform, filepath.Join(dir, "bin"))
	})
}

func (b Builder) build(name string, manifest map[string]any, fill func(dir string) error) (string, error) {
	dir := filepath.Join(b.Out, name)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	file, err := os.Create(filepath.Join(dir, "package.json"))
	if err != nil {
		return "", err
	}
	encoder := json.NewEncoder(file)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := errors.Join(encoder.Encode(manifest), file.Close(), fill(dir)); err != nil {
		return "", err
	}
	tarball := fmt.Sprintf("%s-%s.tgz", dir, npm.Version())
	return tarball, writeTarball(tarball, dir)
}

// compileTypeScript is needed because Node strips no types in node_modules.
func (b Builder) compileTypeScript(ctx context.Context, dir string) error {
	cache, err := toolchain.OpenCache(os.Stderr)
	if err != nil {
		return err
	}
	modules, err := cache.NPM(ctx, b.Tools.Node, linters.Linters)
	if err != nil {
		return err
	}
	output, err := exec.CommandContext(ctx, b.Tools.Node, filepath.Join(modules, ".bin", "tsc"), "--project", filepath.Join(b.Root, "npm"),
		"--noEmit", "false", "--outDir", dir, "--typeRoots", filepath.Join(b.Tools.NodeModules, "@types")).CombinedOutput()
	if err != nil {
		return fmt.Errorf("tsc: %w\n%s", err, output)
	}
	return nil
}
