// Package fault describes something that went wrong during a scenario.
package fault

import "time"

// CannotTell is the Source of a fault that stands for a check which could not be made.
const CannotTell = "cannot tell"

// Fault is one thing that went wrong.
type Fault struct {
	// Source says who reported it, or what it happened to.
	Source string
	Text   string
	// At is the zero time where that is not known.
	At time.Time
}

func (f Fault) String() string { return f.Source + ": " + f.Text }

// Clue is one kind of thing that may have made a scenario fail.
type Clue struct {
	Label string
	Lines []string
}
