package cli

import (
	"testing"

	"pivi/guards"
)

func TestHelpDescribesEachGuard(t *testing.T) {
	for _, kind := range guards.Kinds() {
		if guardSummaries[kind] == "" {
			t.Errorf("add the guard %q to guardSummaries", kind)
		}
	}
}
