package harness

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pivi/harness/fault"
	"pivi/harness/piwatch"
	"pivi/harness/wait"
)

// Errors knows which of the errors that targets showed and extensions threw a step has expected.
type Errors struct {
	waiter  wait.Waiter
	pis     *piwatch.Watcher
	sources []func(context.Context) ([]string, error)
	// expected are the texts that steps gave, and allowed are the shown errors that hold one.
	expected, allowed []string
	// notices are the texts of AllowShown.
	notices []string
}

// AddSource takes a target's function that lists the errors which it has shown so far.
func (e *Errors) AddSource(shown func(context.Context) ([]string, error)) {
	e.sources = append(e.sources, shown)
}

// Expect waits for an error that holds text. Every error that holds it is then no fault.
func (e *Errors) Expect(ctx context.Context, text string) error { return e.expect(ctx, text, e.seen) }

func (e *Errors) expect(ctx context.Context, text string, list func(context.Context) ([]string, error)) error {
	return e.waiter.Wait(ctx, func(ctx context.Context) error {
		seen, err := list(ctx)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(seen, func(shown string) bool { return strings.Contains(shown, text) }) {
			return fmt.Errorf("expected an error with %q; the errors so far are %q", text, seen)
		}
		e.expected = append(e.expected, text)
		return nil
	})
}

// ExpectOfPi is Expect for an error of an extension's, whether or not a target has shown it.
func (e *Errors) ExpectOfPi(ctx context.Context, text string) error {
	return e.expect(ctx, text, func(context.Context) (thrown []string, _ error) {
		for _, each := range e.pis.ExtensionErrors() {
			thrown = append(thrown, each.Message)
		}
		return thrown, nil
	})
}

// AllowShown makes it no fault that a target shows an error with text. One that an extension threw stays a fault.
func (e *Errors) AllowShown(text string) { e.notices = append(e.notices, text) }

func (e *Errors) seen(ctx context.Context) (seen []string, err error) {
	for _, source := range e.sources {
		shown, err := source(ctx)
		if err != nil {
			return nil, err
		}
		seen = append(seen, shown...)
	}
	// A Pi in RPC mode leaves it to its client to show an extension's error. Any other shows it itself.
	for _, thrown := range e.pis.ExtensionErrors() {
		if e.pis.Find(thrown.Pid) == nil && !slices.Contains(seen, thrown.Message) {
			seen = append(seen, thrown.Message)
		}
	}
	return seen, nil
}

func (e *Errors) isExpected(text string) bool {
	return slices.ContainsFunc(e.expected, func(expected string) bool { return strings.Contains(text, expected) })
}

// Unexpected takes all the errors that a target has shown, and returns those that are faults.
func (e *Errors) Unexpected(shown []string) (unexpected []string) {
	for _, text := range shown {
		if e.isExpected(text) {
			e.allowed = append(e.allowed, text)
		} else if !slices.ContainsFunc(e.notices, func(notice string) bool { return strings.Contains(text, notice) }) {
			unexpected = append(unexpected, text)
		}
	}
	return unexpected
}

// OfExtensions returns the extensions' errors that no step expected. One that a target quoted in
// an expected error of its own is expected too, so this comes after Unexpected.
func (e *Errors) OfExtensions() (faults []fault.Fault) {
	for _, thrown := range e.pis.ExtensionErrors() {
		quotes := func(shown string) bool { return thrown.Message != "" && strings.Contains(shown, thrown.Message) }
		if !e.isExpected(thrown.Message) && !slices.ContainsFunc(e.allowed, quotes) {
			faults = append(faults, thrown.Fault)
		}
	}
	return faults
}
