package model

import "slices"

// WithFlags puts flags before Pi's arguments, so that the caller's own win. A subcommand gets none.
func WithFlags(args, flags []string) []string {
	if isSubcommand(args) {
		return args
	}
	return slices.Concat(flags, args)
}
