package feature

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"pivi/internal/term/printable"
)

const (
	// MaxFileBytes is the size of the largest feature file.
	MaxFileBytes = maxFileMiB << 20
	// MaxLineBytes is the longest line of a doc string that DocString writes. It leaves room for the margin.
	MaxLineBytes = 60_000

	docMargin = "      "
)

var escapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", `\t`)

// Quote spells a text as a step's quoted argument.
func Quote(text string) string { return `"` + escapes.Replace(text) + `"` }

// delimiters are those of a doc string, each with the escape that Gherkin reads as it.
var delimiters = [...]struct{ plain, escaped string }{{`"""`, `\"\"\"`}, {"```", "\\`\\`\\`"}}

// IsUnwritable reports whether a character is kept out of a written feature: Gherkin would change it, or a terminal obey it.
func IsUnwritable(r rune) bool { return printable.Steers(r) }

// Writable is the nearest text that a doc string can hold, and the text itself if it can. CRLF becomes a line feed,
// another unwritable character is spelt as in Go, and a line over MaxLineBytes is broken.
func Writable(text string) string {
	spelt := printable.Spell(strings.ReplaceAll(text, "\r\n", "\n"))
	var pieces []string
	for line := range strings.SplitSeq(spelt, "\n") {
		pieces = append(pieces, Pieces(line, MaxLineBytes)...)
	}
	text = strings.Join(pieces, "\n")
	// An escape has no escape of its own, so one of the two must be absent.
	if strings.Contains(text, delimiters[0].escaped) {
		text = strings.ReplaceAll(text, "\\`\\`", "\\`\\'")
	}
	return text
}

// Pieces cuts a text between characters, into one or more pieces of at most so many bytes.
func Pieces(text string, size int) (pieces []string) {
	for len(text) > size {
		end := size
		for end > size-utf8.UTFMax+1 && !utf8.RuneStart(text[end]) {
			end--
		}
		pieces = append(pieces, text[:end])
		text = text[end:]
	}
	return append(pieces, text)
}

// DocString spells Writable(text) as the lines below a step, each with its line feed.
func DocString(text string) string {
	text = Writable(text)
	delimiter := delimiters[0]
	if strings.Contains(text, delimiter.escaped) {
		delimiter = delimiters[1]
	}
	var doc strings.Builder
	doc.WriteString(docMargin + delimiter.plain + "\n")
	for line := range strings.SplitSeq(text, "\n") {
		if strings.HasPrefix(strings.TrimLeftFunc(line, unicode.IsSpace), delimiter.plain) {
			line = strings.Replace(line, delimiter.plain, delimiter.escaped, 1)
		}
		if line != "" {
			doc.WriteString(docMargin + line)
		}
		doc.WriteByte('\n')
	}
	return doc.String() + docMargin + delimiter.plain + "\n"
}
