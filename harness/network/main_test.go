package network

import (
	"testing"

	"pivi/test/rapidseed"
)

func TestMain(m *testing.M) {
	rapidseed.Set()
	m.Run()
}
