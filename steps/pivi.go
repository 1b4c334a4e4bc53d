package steps

import (
	_ "embed"
	"fmt"

	"pivi/harness"
)

//go:embed lua/pivi_hooks.lua
var piviHooksLua string

// Hooks is all that the harness is told of pivi. They do nothing in an editor without it.
func Hooks() harness.Hooks {
	hook := func(name string) string { return fmt.Sprintf("return (function() %s\nend)().%s()", piviHooksLua, name) }
	return harness.Hooks{Busy: hook("busy"), Failures: hook("failures"), BreakHandler: hook("break_handler")}
}
