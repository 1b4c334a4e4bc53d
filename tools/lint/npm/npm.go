// Package npm pins the linters that come from npm. Its TypeScript also compiles the npm package.
package npm

import (
	_ "embed"

	"pivi/internal/toolchain"
)

var (
	//go:embed package.json
	manifest []byte
	//go:embed package-lock.json
	lockfile []byte
)

// Linters has biome and tsc.
var Linters = toolchain.NPMProject{Name: "linters", Title: "biome and tsc", Manifest: manifest, Lockfile: lockfile}
