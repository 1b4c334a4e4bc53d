// Package demanding runs the goals of the coverage matrix once more, under a demanding user's options.
package demanding

import (
	"testing"

	"pivi/test/features"
)

func TestScenarios(t *testing.T) {
	features.RunAgain(t, "goals", "--init", "features/demanding/init.lua", "--tags", "not @default-options")
}
