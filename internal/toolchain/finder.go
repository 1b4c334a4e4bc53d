package toolchain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
)

// Finder resolves tools as they come to be needed, and each only once. Any goroutine may use it.
type Finder struct {
	options Options

	mu             sync.Mutex
	cache          *Cache
	nvim, node, rg binary
	pinnedNode     bool
	choices        []piChoice
	pis            []piInstall
}

// NewFinder looks for nothing yet.
func NewFinder(options Options) *Finder { return &Finder{options: options} }

// Find returns the tools for each chosen Pi, in their order, and installs what is missing. They differ only in their Pi.
func (f *Finder) Find(ctx context.Context, needs Needs) ([]Tools, error) {
	all, err := f.find(ctx, needs, true)
	if err != nil {
		return nil, err
	}
	for i, tools := range all {
		all[i].QuickPi = tools.Pi
		// Another Node may not know the flags.
		if f.pinnedNode && tools.Pi[0] == tools.Node {
			all[i].QuickPi = slices.Concat(tools.Pi[:1], f.cache.quickStartFlags(ctx, tools.Node), tools.Pi[1:])
		}
	}
	return all, ctx.Err()
}

// CheckPis finds the mistakes in the choice of Pis that can be found with no install. Find does that too.
func (f *Finder) CheckPis(ctx context.Context) error {
	return f.with(ctx, func() error {
		if err := f.choosePis(); err != nil || !slices.ContainsFunc(f.choices, func(c piChoice) bool { return c.isOpen(f.cache) }) {
			return err
		}
		if _ = f.findNode(ctx, f.cache.looking()); f.node.path == "" {
			return nil // Find installs Node, or says what is wrong with it.
		}
		return f.settlePis(ctx)
	})
}

// Neovim returns the editor alone.
func (f *Finder) Neovim(ctx context.Context, neededBy string) (path string, err error) {
	err = f.with(ctx, func() error {
		err := f.findNamedNvim(ctx)
		if err == nil {
			err = f.findNvim(ctx, EditorNeeds(neededBy))
		}
		path = f.nvim.path
		return err
	})
	return path, err
}

// with runs one search at a time, with the cache open.
func (f *Finder) with(ctx context.Context, search func() error) (err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.cache == nil {
		if f.cache, err = OpenCache(f.options.Progress); err != nil {
			return err
		}
	}
	if err := search(); err != nil {
		// An interrupt makes every tool look broken, so advice on installing them would mislead.
		return cmp.Or(ctx.Err(), err)
	}
	return nil
}

func (f *Finder) find(ctx context.Context, needs Needs, withPi bool) (all []Tools, err error) {
	err = f.with(ctx, func() (err error) {
		// A mistake in an override is reported before anything is downloaded.
		if withPi {
			if err := f.choosePis(); err != nil {
				return err
			}
		}
		tools, err := f.findPrograms(ctx, needs)
		if err != nil || !withPi {
			all = []Tools{tools}
			return err
		}
		if f.pis == nil {
			// A version that does not exist is reported before another is installed.
			if err := f.settlePis(ctx); err != nil {
				return err
			}
			if f.pis, err = resolvePis(ctx, f.cache, tools.Node, f.choices); err != nil {
				return err
			}
		}
		for _, pi := range f.pis {
			all = append(all, tools.withPi(pi))
		}
		return nil
	})
	return all, err
}

func (f *Finder) choosePis() (err error) {
	if f.choices == nil {
		f.choices, err = choosePis(f.options.namedPis())
	}
	return err
}

func (f *Finder) settlePis(ctx context.Context) error {
	for i, choice := range f.choices {
		settled, err := choice.settle(ctx, f.cache, f.node.path)
		if err != nil {
			return err
		}
		f.choices[i] = settled
	}
	return nil
}

func (f *Finder) findPrograms(ctx context.Context, needs Needs) (Tools, error) {
	if needs.Neovim != never {
		if err := f.findNamedNvim(ctx); err != nil {
			return Tools{}, err
		}
	}
	// Each tool is started once to see that it works, so they are looked for side by side.
	var searches sync.WaitGroup
	var nvimErr, rgErr error
	if needs.Neovim > Unneeded {
		searches.Go(func() { nvimErr = f.findNvim(ctx, needs) })
	}
	if needs.Ripgrep != never && f.rg.path == "" {
		searches.Go(func() { f.rg, rgErr = ripgrep.resolveIf(ctx, f.cache, needs.Ripgrep) })
	}
	nodeErr := f.findNode(ctx, f.cache)
	searches.Wait()
	tools := Tools{Nvim: f.nvim.path, Node: f.node.path, Ripgrep: f.rg.path, Cache: f.cache.dir}
	tools.Versions = map[string]string{"nvim": f.nvim.version, "node": f.node.version, "ripgrep": f.rg.version}
	maps.DeleteFunc(tools.Versions, func(_, version string) bool { return version == "" })
	return tools, errors.Join(nvimErr, nodeErr, rgErr)
}

func (f *Finder) findNamedNvim(ctx context.Context) (err error) {
	name := f.options.NamedNvim()
	if name == "" || f.nvim.path != "" {
		return nil
	}
	if f.nvim, err = neovim.find(ctx, name); err != nil {
		return fmt.Errorf("cannot use %q as Neovim (--nvim or PIVI_E2E_NVIM): %w\nLeave it unset, or %s", name, err, neovim.advice())
	}
	return nil
}

func (f *Finder) findNvim(ctx context.Context, needs Needs) (err error) {
	if f.nvim.path != "" {
		return nil
	}
	if f.nvim, err = neovim.resolveIf(ctx, f.cache, needs.Neovim); err != nil && needs.By != "" {
		return fmt.Errorf("%s needs the editor, but there is %w", needs.By, err)
	}
	return err
}

func (f *Finder) findNode(ctx context.Context, cache *Cache) error {
	if f.node.path != "" {
		return nil
	}
	node, err := nodeJS.resolve(ctx, cache)
	if err != nil {
		return err
	}
	f.pinnedNode = f.cache.holds(node.path)
	if node.path, err = realNode(ctx, f.cache, node.path); err == nil {
		f.node = node
	}
	return err
}

func (t Tools) withPi(pi piInstall) Tools {
	t.Pi = pi.argv
	t.PiName = pi.name
	t.PiChoice = pi.choice
	t.PiPackage = pi.folder
	t.NodeModules = pi.nodeModules()
	t.Versions = maps.Clone(t.Versions)
	t.Versions["pi"] = pi.version
	return t
}
