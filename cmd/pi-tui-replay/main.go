// Command pi-tui-replay records the frames of one of Pi's terminal components, as text, ANSI and SVG.
package main

import (
	"os"

	"pivi/cmd/pi-tui-replay/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr))
}
