package shard4

import (
	"testing"

	"pivi/internal/featuretest"
)

func TestFeatures(t *testing.T) { featuretest.RunShard(t) }
