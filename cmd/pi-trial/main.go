// Command pi-trial shows Pi reproducing a bug, fixing it and passing the tests, in a browser or a terminal.
package main

import (
	"os"

	"pivi/trial"
)

func main() {
	os.Exit(trial.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
