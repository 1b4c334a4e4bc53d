// Package parity runs Pi's example extensions in Pi's terminal and in pivi, with the same scenarios.
package parity
