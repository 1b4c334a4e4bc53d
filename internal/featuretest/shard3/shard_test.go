package shard3

import (
	"testing"

	"pivi/internal/featuretest"
)

func TestFeatures(t *testing.T) { featuretest.RunShard(t) }
