//go:build !linux

package supervisor

// Only Linux has subreapers. Elsewhere an orphan is known by its mark alone.
const adoptsOrphans = false

func adoptOrphans() error { return nil }
