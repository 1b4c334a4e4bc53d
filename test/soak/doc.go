// Package soak holds the tests that use pivi for a long time: random steps that must lose no text,
// and cycles that must leave nothing behind.
package soak
