package toolchain

import (
	"cmp"
	"context"
	"os"
)

// ResolvePi is Resolve without Neovim and ripgrep, whose fields it leaves empty.
func ResolvePi(ctx context.Context, options Options) (Tools, error) {
	tools, err := resolveNodeAndPi(ctx, options)
	if err != nil {
		return Tools{}, cmp.Or(ctx.Err(), err)
	}
	return tools, nil
}

func resolveNodeAndPi(ctx context.Context, options Options) (Tools, error) {
	cache, err := OpenCache(options.Progress)
	if err != nil {
		return Tools{}, err
	}
	var chosenPi string
	if name := cmp.Or(options.Pi, os.Getenv("PIVI_E2E_PI")); name != "" {
		if chosenPi, err = locate(name); err != nil {
			return Tools{}, badPi(name, err)
		}
	}
	node, err := nodeJS.resolve(ctx, cache)
	if err != nil {
		return Tools{}, err
	}
	if node.path, err = realNode(ctx, cache, node.path); err != nil {
		return Tools{}, err
	}
	pi, err := resolvePi(ctx, cache, node.path, chosenPi)
	if err != nil {
		return Tools{}, err
	}
	return Tools{
		Node: node.path, Pi: pi.argv, PiPackage: pi.folder, NodeModules: pi.nodeModules(),
		Cache: cache.dir, Versions: map[string]string{"node": node.version, "pi": pi.version},
	}, nil
}
