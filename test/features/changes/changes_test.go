// Package changes runs the features about changes to files: their capture, their review, and going back.
package changes

import (
	"testing"

	"pivi/test/features"
)

func TestScenarios(t *testing.T) { features.Run(t, "changes") }
