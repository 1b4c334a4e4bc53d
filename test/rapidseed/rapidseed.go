// Package rapidseed gives property tests the same inputs in every run.
package rapidseed

import (
	"flag"
	"testing"

	_ "pgregory.net/rapid" // It defines the flag.
)

// Main is a package's TestMain. The command line is parsed later, so -rapid.seed still chooses another seed.
func Main(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}
