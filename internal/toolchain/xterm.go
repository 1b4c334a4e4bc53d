package toolchain

import (
	"context"
	_ "embed"
)

var (
	//go:embed xterm/package.json
	xtermManifest []byte
	//go:embed xterm/package-lock.json
	xtermLockfile []byte
)

// Xterm returns a node_modules folder with xterm.js and its search addon, installing them on first use.
func (c *Cache) Xterm(ctx context.Context, node string) (string, error) {
	return c.NPM(ctx, node, NPMProject{Name: "xterm", Title: "xterm.js", Manifest: xtermManifest, Lockfile: xtermLockfile})
}
