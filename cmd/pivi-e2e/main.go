// Command pivi-e2e runs Gherkin scenarios against a real Neovim and a real Pi, with a scripted model.
package main

import (
	"os"

	"pivi/internal/e2ecli"
)

func main() {
	os.Exit(e2ecli.Main(os.Args[1:], os.Stdout, os.Stderr))
}
