package shard2

import (
	"testing"

	"pivi/test/features"
)

func TestFeatures(t *testing.T) { features.RunShard(t) }
