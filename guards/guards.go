// Package guards judges what a scenario left behind. A guard that cannot tell fails.
package guards

import (
	"context"
	"fmt"
	"strings"

	"pivi/harness"
)

// Guard watches for one kind of fault.
type Guard interface {
	// Kind is the guard's name.
	Kind() string
	// Check returns the evidence of each violation.
	Check(remains *harness.Remains) []string
	// Inject causes one real fault of this kind, and tells no guard of it.
	Inject(ctx context.Context, world *harness.World) error
}

// Violation is one finding of a guard.
type Violation struct {
	Guard  string
	Detail string
}

var all = []Guard{settings{}, leak{}, cleanup{}, picker{}, handler{}, script{}}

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
func Check(remains *harness.Remains) []Violation {
	var violations []Violation
	for _, guard := range all {
		for _, detail := range guard.Check(remains) {
			violations = append(violations, Violation{Guard: guard.Kind(), Detail: detail})
		}
	}
	return violations
}
