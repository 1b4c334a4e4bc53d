// Package rapidseed gives property tests the same inputs in every run.
package rapidseed

import (
	"flag"
	"testing"

	_ "pgregory.net/rapid" // It defines the flag.
)

// Set fixes the seed. Call it in TestMain: the command line is parsed later, so -rapid.seed still chooses another.
func Set() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}

// Main is the TestMain of a package that needs no more.
func Main(m *testing.M) {
	Set()
	m.Run()
}
