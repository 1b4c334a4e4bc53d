// Package steps runs the features in features/steps, which use every built-in step.
package steps

import (
	"testing"

	"pivi/test/features"
)

func TestScenarios(t *testing.T) { features.Run(t, "steps") }
