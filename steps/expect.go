package steps

import (
	"fmt"
	"strings"
)

// maxShown keeps a failure readable when a step saw a whole conversation or a huge file.
const maxShown = 3000

// mismatch is the error of every failed assertion.
func mismatch(expected, seen string) error {
	return fmt.Errorf("expected %s\nseen: %s", expected, seen)
}

// show quotes a line, and sets several lines off as a block. Of a long text it keeps both ends.
func show(text string) string {
	if cut := len(text) - maxShown; cut > 0 {
		head := strings.ToValidUTF8(text[:maxShown/3], "")
		tail := strings.ToValidUTF8(text[maxShown/3+cut:], "")
		text = fmt.Sprintf("%s\n[%d bytes left out]\n%s", head, cut, tail)
	}
	if !strings.Contains(text, "\n") {
		return fmt.Sprintf("%q", text)
	}
	return "\n  | " + strings.ReplaceAll(text, "\n", "\n  | ")
}

func expectContains(subject, seen, text string) error {
	if strings.Contains(seen, text) {
		return nil
	}
	return mismatch(subject+" to contain "+show(text), show(seen))
}

func expectLacks(subject, seen, text string) error {
	at := strings.Index(seen, text)
	if at < 0 {
		return nil
	}
	const margin = 200
	around := seen[max(0, at-margin):min(len(seen), at+len(text)+margin)]
	return mismatch(subject+" not to contain "+show(text), show(strings.ToValidUTF8(around, "")))
}

func expectEqual(subject, seen, text string) error {
	if seen == text {
		return nil
	}
	return fmt.Errorf("%w\n%s", mismatch(subject+" to be "+show(text), show(seen)), firstDifference(text, seen))
}

// firstDifference quotes the first line that differs, which shows what a block hides: spaces, tabs, line ends.
func firstDifference(expected, seen string) string {
	want := strings.Split(expected, "\n")
	got := strings.Split(seen, "\n")
	i := 0
	for i < len(want) && i < len(got) && want[i] == got[i] {
		i++
	}
	line := func(lines []string) string {
		if i >= len(lines) {
			return "the end"
		}
		return show(lines[i])
	}
	return fmt.Sprintf("line %d differs first: expected %s, seen %s", i+1, line(want), line(got))
}
