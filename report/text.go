package report

import (
	"fmt"
	"strings"

	"pivi/internal/term/printable"
)

// Printable spells out every control character but line feed and tab, so that text cannot steer a terminal.
func Printable(text string) string { return printable.Spell(text) }

func oneLine(text string) string {
	return Printable(strings.Join(strings.Fields(text), " "))
}

// markdownText makes text safe inside a table cell or a list item.
func markdownText(text string) string {
	var out strings.Builder
	for _, r := range oneLine(text) {
		if strings.ContainsRune("\\`*_[]<>|&~$", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

func indent(prefix, text string) string {
	var out strings.Builder
	for line := range strings.Lines(Printable(strings.TrimRight(text, "\n"))) {
		out.WriteString(strings.TrimRight(prefix+line, " \n") + "\n")
	}
	return out.String()
}

func seconds(ms int64) string {
	return fmt.Sprintf("%.1f s", float64(ms)/1000)
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
