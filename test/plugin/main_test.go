package plugin

import (
	"testing"

	"pivi/test/rapidseed"
)

func TestMain(m *testing.M) { rapidseed.Main(m) }
