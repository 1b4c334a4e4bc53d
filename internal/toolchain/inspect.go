package toolchain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
)

// errNotInstalled is what a cache that only looks says in place of an install.
var errNotInstalled = errors.New("not installed yet")

// Finding is what Resolve would do about one tool: use the one at Path, install it, or fail with Problem.
type Finding struct {
	Title, Version, Path string
	// Source is where a run would install it from.
	Source  string
	Problem error
	// OnlyFor, if set, is all that needs the tool, so that a run may start without it.
	OnlyFor string
}

// Inspect says what Resolve would use, and where the cache is. It installs nothing.
func Inspect(ctx context.Context, options Options, needs Needs) (findings []Finding, cacheDir string, err error) {
	if cacheDir, err = cacheFolder(); err != nil {
		return nil, "", fmt.Errorf("no cache folder: %w\nSet PIVI_E2E_CACHE to a folder that you can write to", err)
	}
	cache := &Cache{dir: cacheDir, lookOnly: true}
	node := nodeJS.inspect(ctx, cache, "")
	nvim := neovim.inspect(ctx, cache, options.NamedNvim())
	if needs.Neovim < Required && options.NamedNvim() == "" {
		nvim.OnlyFor = "scenarios in the editor"
	}
	rg := ripgrep.inspect(ctx, cache, "")
	rg.OnlyFor = "Pi's grep tool"
	findings = []Finding{nvim, node, rg}
	// A version manager's shim has no npm beside it.
	if node.Path != "" {
		node.Path, _ = realNode(ctx, cache, node.Path) // Without it, Pi is as far off as with no Node.
	}
	for _, name := range options.namedPis() {
		findings = append(findings, inspectPi(ctx, cache, node.Path, name))
	}
	return findings, cacheDir, nil
}

func (p program) inspect(ctx context.Context, cache *Cache, chosen string) Finding {
	if chosen != "" {
		found, err := p.find(ctx, chosen)
		if err != nil {
			err = fmt.Errorf("cannot use %q: %w\nChoose none, or %s", chosen, err, p.advice())
		}
		return Finding{Title: p.title, Version: found.version, Path: found.path, Problem: err}
	}
	found, err := p.resolve(ctx, cache)
	if errors.Is(err, errNotInstalled) {
		return Finding{Title: p.title, Version: p.pinned.Version, Source: "conda-forge"}
	}
	return Finding{Title: p.title, Version: found.version, Path: found.path, Problem: err}
}

func inspectPi(ctx context.Context, cache *Cache, node, name string) Finding {
	finding := Finding{Title: "Pi"}
	choice, err := choosePi(name)
	if err == nil && node != "" {
		choice, err = choice.settle(ctx, cache, node)
	}
	if err != nil {
		finding.Problem = err
		return finding
	}
	pi, err := resolvePi(ctx, cache, node, choice)
	finding.Version = cmp.Or(pi.version, choice.release)
	finding.Path = cmp.Or(choice.path, pi.folder)
	if !errors.Is(err, errNotInstalled) {
		finding.Problem = err
		return finding
	}
	finding.Source = "npm"
	// A Node from conda-forge brings its own npm.
	if node != "" {
		_, finding.Problem = findNPM(node)
	}
	return finding
}
