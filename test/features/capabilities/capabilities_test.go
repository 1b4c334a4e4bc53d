// Package capabilities runs the other features that are named for a capability, such as mentions.
package capabilities

import (
	"testing"

	"pivi/test/features"
)

func TestScenarios(t *testing.T) { features.Run(t, "capabilities") }
