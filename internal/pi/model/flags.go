package model

import "slices"

// WithFlags puts flags before Pi's arguments, so that the caller's own win. A subcommand gets none.
func WithFlags(args, flags []string) []string {
	if isSubcommand(args) {
		return args
	}
	// Pi refuses these beside the session in which a restart goes on.
	for _, flag := range []string{"--session-id", "--fork"} {
		if at := slices.Index(flags, flag); at >= 0 && slices.Contains(args, "--session") {
			flags = slices.Concat(flags[:at], flags[min(at+2, len(flags)):])
		}
	}
	return slices.Concat(flags, args)
}
