// Package toolchain finds Neovim, Node, ripgrep and Pi, and installs pinned versions of those that are missing.
package toolchain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
)

// Options chooses binaries other than the ones that Resolve would find.
type Options struct {
	Nvim     string    // a path, or a name on PATH; defaults to $PIVI_E2E_NVIM
	Pi       string    // a path, a name on PATH, or "oldest"; defaults to $PIVI_E2E_PI
	Progress io.Writer // told of each install; may be nil
}

// Tools holds the absolute paths of everything that a run needs.
type Tools struct {
	Nvim, Node, Ripgrep string

	Pi          []string          // argv prefix that starts Pi
	QuickPi     []string          // the same Pi, with flags that make Node cheaper to start; only from Resolve
	PiPackage   string            // folder of Pi's npm package
	NodeModules string            // folder that holds the packages Pi depends on
	Cache       string            // our cache folder
	Versions    map[string]string // keyed by nvim, node, pi and ripgrep

	// Installed has what Pi loads for each extension that a run has given to an Installer.
	Installed map[Source]string
}

// Resolve returns working tools, installing what is missing. Many processes may call it at once.
func Resolve(ctx context.Context, options Options) (Tools, error) {
	return resolve(ctx, options, wanted{editor: true, pi: true})
}

// ResolvePi is Resolve without Neovim and ripgrep, whose fields it leaves empty.
func ResolvePi(ctx context.Context, options Options) (Tools, error) {
	return resolve(ctx, options, wanted{pi: true})
}

// ResolveWithoutPi is Resolve without Pi, whose fields it leaves empty.
func ResolveWithoutPi(ctx context.Context, options Options) (Tools, error) {
	return resolve(ctx, options, wanted{editor: true})
}

// wanted says which tools to resolve besides Node.
type wanted struct{ editor, pi bool }

func resolve(ctx context.Context, options Options, want wanted) (_ Tools, err error) {
	defer func() {
		if err != nil {
			// An interrupt makes every tool look broken, so advice on installing them would mislead.
			err = cmp.Or(ctx.Err(), err)
		}
	}()
	cache, err := OpenCache(options.Progress)
	if err != nil {
		return Tools{}, err
	}

	// A mistake in an override is reported before anything is downloaded.
	chosenPi := cmp.Or(options.Pi, os.Getenv("PIVI_E2E_PI"))
	if name := chosenPi; want.pi && name != "" && name != oldestPiName {
		if chosenPi, err = locate(name); err != nil {
			return Tools{}, badPi(name, err)
		}
	}
	var nvim, rg binary
	var nvimErr, rgErr error
	// Each tool is started once to see that it works, so they are looked for side by side.
	var searches sync.WaitGroup
	if want.editor {
		if name := cmp.Or(options.Nvim, os.Getenv("PIVI_E2E_NVIM")); name == "" {
			searches.Go(func() { nvim, nvimErr = neovim.resolve(ctx, cache) })
		} else if nvim, err = neovim.find(ctx, name); err != nil {
			return Tools{}, fmt.Errorf("cannot use %q as Neovim (--nvim or PIVI_E2E_NVIM): %w\nLeave it unset, or %s",
				name, err, neovim.advice())
		}
		searches.Go(func() { rg, rgErr = ripgrep.resolve(ctx, cache) })
	}
	node, nodeErr := nodeJS.resolve(ctx, cache)
	searches.Wait()
	if err := errors.Join(nvimErr, nodeErr, rgErr); err != nil {
		return Tools{}, err
	}
	pinnedNode := cache.holds(node.path)
	if node.path, err = realNode(ctx, cache, node.path); err != nil {
		return Tools{}, err
	}
	tools := Tools{Nvim: nvim.path, Node: node.path, Ripgrep: rg.path, Cache: cache.dir, Versions: map[string]string{"node": node.version}}
	if want.editor {
		tools.Versions["nvim"] = nvim.version
		tools.Versions["ripgrep"] = rg.version
	}
	if !want.pi {
		return tools, nil
	}
	if tools, err = addPi(ctx, cache, tools, chosenPi); err != nil || !want.editor {
		return tools, err
	}
	tools.QuickPi = tools.Pi
	// Another Node may not know the flags.
	if pinnedNode && tools.Pi[0] == tools.Node {
		tools.QuickPi = slices.Concat(tools.Pi[:1], cache.quickStartFlags(ctx, tools.Node), tools.Pi[1:])
	}
	return tools, ctx.Err()
}

func addPi(ctx context.Context, cache *Cache, tools Tools, chosen string) (Tools, error) {
	pi, err := resolvePi(ctx, cache, tools.Node, chosen)
	if err != nil {
		return Tools{}, err
	}
	tools.Pi = pi.argv
	tools.PiPackage = pi.folder
	tools.NodeModules = pi.nodeModules()
	tools.Versions["pi"] = pi.version
	return tools, nil
}
