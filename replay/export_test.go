package replay

import (
	"testing"
	"time"
)

// ShortenDeadline sets the deadline of loading, or else of a step, for one test.
func ShortenDeadline(t *testing.T, loading bool, to time.Duration) {
	deadline := &stepDeadline
	if loading {
		deadline = &loadDeadline
	}
	before := *deadline
	*deadline = to
	t.Cleanup(func() { *deadline = before })
}
