package plugin

import (
	"flag"
	"testing"
)

// The command line is parsed later, so -rapid.seed still chooses another.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}
