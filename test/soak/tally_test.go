package soak

import (
	"testing"
)

// tally counts what really happened, since many a step finds nothing to do.
type tally map[string]int

const (
	commandsThatChanged = "commands that changed a file"
	commandReviews      = "reviews of a command"
	takenBack           = "hunks or files taken back"
	killsOfPi           = "kills of Pi"
	killsOfEditor       = "kills of Neovim"
	killsInCommands     = "kills during a command"
	killsInReviews      = "kills during a command's review"
	killsInRewinds      = "kills in the middle of a rewind"
	rewindsArrived      = "rewinds that arrived"
	rewindsThatChanged  = "rewinds that changed the tree"
	rewindsNotCovered   = "rewinds past a call that is not covered"
	rewindsRefused      = "rewinds that were refused"
)

// leastByDefault is what the run with no flags must include.
var leastByDefault = tally{
	commandsThatChanged: 6,
	commandReviews:      2,
	takenBack:           1,
	killsOfPi:           1,
	killsOfEditor:       1,
	killsInCommands:     1,
	killsInRewinds:      1,
	rewindsThatChanged:  4,
}

// Fewer rewinds than this say nothing of their shares.
const enoughRewinds = 10

func (counts tally) check(t *testing.T) {
	t.Logf("in all: %v", counts)
	rewinds := counts[rewindsArrived] + counts[rewindsRefused]
	if rewinds >= enoughRewinds && (counts[rewindsThatChanged] < rewinds/4 || counts[rewindsArrived] < rewinds/2) {
		t.Errorf("of %d rewinds only %d arrived, and %d changed the tree", rewinds, counts[rewindsArrived], counts[rewindsThatChanged])
	}
	if rewinds >= enoughRewinds && counts[rewindsNotCovered] > rewinds/4 {
		t.Errorf("%d of %d rewinds passed a call that is not covered", counts[rewindsNotCovered], rewinds)
	}
	for what, least := range leastByDefault {
		if *stepsFlag == 0 && counts[what] < least {
			t.Errorf("the walk has had %d %s, and needs %d: choose other defaultWorlds", counts[what], what, least)
		}
	}
}
