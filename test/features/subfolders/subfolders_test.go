// Package subfolders runs the features in the other folders below features/, such as field.
package subfolders

import (
	"testing"

	"pivi/test/features"
)

func TestScenarios(t *testing.T) { features.Run(t, "subfolders") }
