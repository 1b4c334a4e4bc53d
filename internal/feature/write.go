package feature

import "strings"

var escapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", `\t`)

// Quote spells a text as a step's quoted argument.
func Quote(text string) string { return `"` + escapes.Replace(text) + `"` }
