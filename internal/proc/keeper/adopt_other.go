//go:build !linux

package keeper

// Only Linux has subreapers. Elsewhere an orphan is known by its mark alone.
const adoptsOrphans = false

func adoptOrphans() error { return nil }
