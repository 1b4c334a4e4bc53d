// Package printable keeps text from steering a terminal.
package printable

import (
	"strconv"
	"strings"
	"unicode"
)

// Steers reports whether a terminal would obey a character. A line feed and a tab count as text.
func Steers(r rune) bool {
	return r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r))
}

// Spell writes each character that steers as Go does.
func Spell(text string) string {
	var out strings.Builder
	for _, r := range text {
		if Steers(r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
