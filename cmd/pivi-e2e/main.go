// Command pivi-e2e runs Gherkin scenarios against a real Neovim and a real Pi, with a scripted model.
package main

import (
	"os"

	"pivi/cmd/pivi-e2e/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr))
}
