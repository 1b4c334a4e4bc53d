// Package capabilities runs the features that are named for a capability, such as review.
package capabilities

import (
	"testing"

	"pivi/test/features"
)

func TestScenarios(t *testing.T) { features.Run(t, "capabilities") }
