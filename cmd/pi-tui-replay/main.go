// Command pi-tui-replay records the frames of one of Pi's terminal components, as text, ANSI and SVG.
package main

import (
	"os"

	"pivi/internal/replaycli"
)

func main() {
	os.Exit(replaycli.Main(os.Args[1:], os.Stdout, os.Stderr))
}
