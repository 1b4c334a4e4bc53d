// Package goals runs the numbered features, which are the goals of the coverage matrix.
package goals

import (
	"testing"

	"pivi/test/features"
)

func TestScenarios(t *testing.T) { features.Run(t, "goals") }
