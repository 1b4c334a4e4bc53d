// Package guards judges what a scenario left behind. A guard that cannot tell fails.
package guards

import (
	"context"
	"fmt"
	"strings"
	"time"

	"pivi/harness"
	"pivi/harness/fault"
)

// Guard watches for one kind of fault.
type Guard interface {
	// Kind is the guard's name.
	Kind() string
	// Check need not fill in a violation's Guard.
	Check(findings *harness.Findings) []Violation
	// Inject causes one real fault of this kind, and tells no guard of it.
	Inject(ctx context.Context, world *harness.World) error
}

// Violation is one finding of a guard.
type Violation struct {
	Guard  string
	Detail string
	// At is when it happened, or the zero time.
	At time.Time
}

func ofDetails(prefix string, details []string) (found []Violation) {
	for _, detail := range details {
		found = append(found, Violation{Detail: prefix + detail})
	}
	return found
}

func ofFaults(faults []fault.Fault) (found []Violation) {
	for _, each := range faults {
		found = append(found, Violation{Detail: each.String(), At: each.At})
	}
	return found
}

var all = []Guard{settings{}, leak{}, cleanup{}, exit{}, picker{}, handler{}, tool{}, prompt{}, script{}, reach{}}

// Kinds names the guards.
func Kinds() []string {
	kinds := make([]string, len(all))
	for i, guard := range all {
		kinds[i] = guard.Kind()
	}
	return kinds
}

// Find returns the guard of this kind. Its Inject belongs after a scenario's last step.
func Find(kind string) (Guard, error) {
	for _, guard := range all {
		if guard.Kind() == kind {
			return guard, nil
		}
	}
	return nil, fmt.Errorf("there is no guard %q: choose one of %s", kind, strings.Join(Kinds(), ", "))
}

// Check asks every guard about what World.Close found.
func Check(findings *harness.Findings) []Violation {
	var violations []Violation
	for _, guard := range all {
		for _, violation := range guard.Check(findings) {
			violation.Guard = guard.Kind()
			violations = append(violations, violation)
		}
	}
	return violations
}
