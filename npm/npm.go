// Package npm gives the Go programs what they share with the npm package, whose sources are in this folder.
package npm

import (
	_ "embed"
	"encoding/json"
)

// Manifest is the main package's package.json, without the packages of the platforms.
//
//go:embed package.json
var Manifest []byte

// Player plays steps on a component, for the library and for pi-tui-replay alike.
//
//go:embed src/replay/player.mts
var Player []byte

// Version is that of the package, and of the programs in it.
func Version() string {
	var manifest struct{ Version string }
	_ = json.Unmarshal(Manifest, &manifest) // The linters read it too.
	return manifest.Version
}
