package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"pivi/internal/toolchain"
	"pivi/tools/lint/npm"
)

type linter struct {
	name    string
	install installer
	check   []string // arguments that check the repository
	format  []string // arguments that rewrite it; nil when the tool cannot
	prepare func(context.Context, *exec.Cmd) error
}

// installer returns the start of a tool's command line.
type installer func(context.Context, *toolchain.Cache) ([]string, error)

var golangci = fromConda("golangci-lint", "2.12.2")

var linters = []linter{
	{name: "golangci-lint", install: golangci, check: []string{"run"}, format: []string{"fmt"}},
	{name: "golangci-lint-darwin", install: golangci, check: []string{"run"}, prepare: targetMacOS},
	{name: "stylua", install: fromConda("stylua", "2.5.2"), check: []string{"--check", "."}, format: []string{"."}},
	{name: "selene", install: fromConda("selene", "0.29.0"), check: []string{"."}},
	{
		name: "lua-language-server", install: fromConda(toolchain.LuaLanguageServer.Name, toolchain.LuaLanguageServer.Version),
		check: []string{"--check=.", "--checklevel=Warning"}, prepare: nameVimRuntime,
	},
	{
		name: "biome", install: fromNPM("biome"),
		check: []string{"check", "--error-on-warnings"}, format: []string{"check", "--write", "--linter-enabled=false"},
	},
	{name: "tsc", install: fromNPM("tsc"), check: []string{"--project", "."}, prepare: linkPiPackages},
	{name: "tsc-npm", install: fromNPM("tsc"), check: []string{"--project", "npm"}, prepare: linkPiPackages},
	{name: "tsc-page", install: fromNPM("tsc"), check: []string{"--project", "report/page"}},
	{name: "tsc-trial-page", install: fromNPM("tsc"), check: []string{"--project", "trial/internal/web/page"}, prepare: linkXterm},
}

// run prints the tool's output only if it fails.
func (l linter) run(ctx context.Context, cache *toolchain.Cache, format bool) error {
	argv, err := l.install(ctx, cache)
	if err != nil {
		return err
	}
	args := l.check
	if format {
		args = l.format
	}
	cmd := exec.CommandContext(ctx, argv[0], append(argv[1:], args...)...)
	if l.prepare != nil {
		if err := l.prepare(ctx, cmd); err != nil {
			return err
		}
	}
	output, err := cmd.CombinedOutput()
	if err != nil {
		fmt.Print(withoutProgress(string(output)))
	}
	return err
}

// overdrawn is text that a carriage return draws over, as that of a progress bar.
var overdrawn = regexp.MustCompile(`(?m)^.*\r(.)`)

func withoutProgress(output string) string { return overdrawn.ReplaceAllString(output, "$1") }

func fromConda(name, version string) installer {
	return func(ctx context.Context, cache *toolchain.Cache) ([]string, error) {
		path, err := cache.Conda(ctx, toolchain.CondaPackage{Name: name, Version: version, Command: name})
		return []string{path}, err
	}
}

func fromNPM(command string) installer {
	return func(ctx context.Context, cache *toolchain.Cache) ([]string, error) {
		tools, err := resolveTools(ctx)
		if err != nil {
			return nil, err
		}
		modules, err := cache.NPM(ctx, tools.Node, npm.Linters)
		return []string{tools.Node, filepath.Join(modules, ".bin", command)}, err
	}
}

func resolveTools(ctx context.Context) (toolchain.Tools, error) {
	return toolchain.Resolve(ctx, toolchain.Options{Progress: os.Stderr})
}

// targetMacOS reaches the files that build tags hide on Linux.
func targetMacOS(_ context.Context, cmd *exec.Cmd) error {
	cmd.Env = append(cmd.Environ(), "GOOS=darwin")
	return nil
}

// nameVimRuntime sets the variable through which .luarc.json finds Neovim's own type annotations.
func nameVimRuntime(ctx context.Context, cmd *exec.Cmd) error {
	tools, err := resolveTools(ctx)
	if err != nil {
		return err
	}
	ask := exec.CommandContext(ctx, tools.Nvim, "--clean", "--headless", "-c", "lua io.write(vim.env.VIMRUNTIME)", "-c", "q")
	ask.Env = append(ask.Environ(), "NVIM_LOG_FILE="+os.DevNull)
	runtime, err := ask.Output()
	if err != nil {
		return fmt.Errorf("asking Neovim for its runtime folder: %w", err)
	}
	cmd.Env = append(cmd.Environ(), "VIMRUNTIME="+string(runtime))
	return nil
}

// linkPiPackages points node_modules at the toolchain's, where tsc and editors then find Pi's types.
func linkPiPackages(ctx context.Context, _ *exec.Cmd) error {
	tools, err := resolveTools(ctx)
	if err != nil {
		return err
	}
	return link(tools.NodeModules, "node_modules")
}

// linkXterm does the same for the types of xterm.js, which only the trial's page uses.
func linkXterm(ctx context.Context, _ *exec.Cmd) error {
	tools, err := resolveTools(ctx)
	if err != nil {
		return err
	}
	cache, err := toolchain.OpenCache(os.Stderr)
	if err != nil {
		return err
	}
	modules, err := cache.Xterm(ctx, tools.Node)
	if err != nil {
		return err
	}
	return link(modules, "trial/internal/web/node_modules")
}

func link(modules, name string) error {
	if err := os.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("move %s away, to make room for a link to the toolchain's packages: %w", name, err)
	}
	return os.Symlink(modules, name)
}
