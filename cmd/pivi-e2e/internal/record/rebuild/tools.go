package rebuild

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// maxLines is the length of the longest file that is rebuilt from a part of it.
const maxLines = 200_000

// window is the part of a file that a read showed. Lines count from 0, and a final line feed begins one more.
type window struct {
	first, total int
	lines        []string
}

var (
	// The notices are those of this Pi and of earlier ones.
	moreLines    = regexp.MustCompile(`^(?:\[|\.\.\. \()(\d{1,9}) more lines (?:in file|not shown)\. Use offset=\d+ to continue[^\n]*$`)
	showingLines = regexp.MustCompile(`^\[Showing lines \d+-\d+ of (\d{1,9})[^\n]*\]$`)
	lineTooLong  = regexp.MustCompile(`^\[Line \d+ is [^\n]*, exceeds [^\n]* limit\.`)
	diffLine     = regexp.MustCompile(`(?m)^[ -] *(\d{1,9}) (.*)$`)
)

func windowOf(call *Call) (w window, ok bool) {
	shown := call.Result
	w.first = max(call.Offset-1, 0)
	more := 0
	if at := strings.LastIndex(shown, "\n\n"); at >= 0 {
		if match := moreLines.FindStringSubmatch(shown[at+2:]); match != nil {
			more, _ = strconv.Atoi(match[1]) // The patterns admit only what fits.
			shown = shown[:at]
		} else if match := showingLines.FindStringSubmatch(shown[at+2:]); match != nil {
			w.total, _ = strconv.Atoi(match[1])
			shown = shown[:at]
		}
	}
	w.lines = strings.Split(shown, "\n")
	w.total = max(w.total, w.first+len(w.lines)+more)
	// Pi shows no more than this at once, so a longer result is another tool's.
	const mostBytes, mostLines = 50 << 10, 2001
	fits := len(shown) <= mostBytes && len(w.lines) <= mostLines && (call.Limit == 0 || len(w.lines) <= call.Limit)
	return w, fits && w.total <= maxLines && !lineTooLong.MatchString(shown)
}

func (w window) isIn(content string) bool {
	lines := strings.Split(content, "\n")
	return len(lines) == w.total && slices.Equal(lines[w.first:w.first+len(w.lines)], w.lines)
}

// linesBefore reads, from the diff that Pi stores with an edit, the lines as they were before it, by their place.
func linesBefore(diff string) map[int]string {
	lines := map[int]string{}
	for _, match := range diffLine.FindAllStringSubmatch(diff, -1) {
		if number, _ := strconv.Atoi(match[1]); number >= 1 && number <= maxLines {
			lines[number-1] = match[2]
		}
	}
	return lines
}

var (
	lineFeeds = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	// Pi takes these for the same when it counts a text's occurrences.
	lookalikes = strings.NewReplacer("‘", "'", "’", "'", "‚", "'", "‛", "'", "“", `"`, "”", `"`, "„", `"`, "‟", `"`,
		"‐", "-", "‒", "-", "–", "-", "—", "-", "―", "-", "−", "-")
)

func loosely(text string) string {
	lines := strings.Split(lookalikes.Replace(norm.NFKC.String(lineFeeds.Replace(text))), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRightFunc(line, func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' })
	}
	return strings.Join(lines, "\n")
}

// applied is the content after the edits. It is ok only if Pi is sure to make them too: each old text is there
// exactly, and even loosely only once.
func applied(content string, edits []Edit) (_ string, ok bool) {
	ending := "\n"
	if strings.Contains(content, "\r\n") {
		ending = "\r\n"
	}
	spell := func(text string) string { return strings.ReplaceAll(lineFeeds.Replace(text), "\n", ending) }
	type change struct {
		from, to int
		text     string
	}
	var changes []change
	loose := loosely(content)
	for _, edit := range edits {
		old := spell(edit.OldText)
		at := strings.Index(content, old)
		if at < 0 || strings.HasPrefix(old, "\uFEFF") || loosely(old) == "" || strings.Count(loose, loosely(old)) != 1 {
			return "", false
		}
		changes = append(changes, change{at, at + len(old), spell(edit.NewText)})
	}
	slices.SortFunc(changes, func(a, b change) int { return a.from - b.from })
	var after strings.Builder
	done := 0
	for _, change := range changes {
		if change.from < done {
			return "", false
		}
		after.WriteString(content[done:change.from] + change.text)
		done = change.to
	}
	after.WriteString(content[done:])
	return after.String(), after.String() != content
}

// Shown is the text of the file in a read's result, without Pi's notice.
func (c *Call) Shown() string {
	shown, _ := windowOf(c)
	return strings.Join(shown.lines, "\n")
}

// Added is the lines that a write or an edit brings into its file.
func (c *Call) Added() string {
	var added strings.Builder
	for _, edit := range c.Edits {
		old := map[string]bool{}
		for line := range strings.SplitSeq(edit.OldText, "\n") {
			old[line] = true
		}
		for line := range strings.SplitSeq(edit.NewText, "\n") {
			if !old[line] {
				added.WriteString(line + "\n")
			}
		}
	}
	return c.Content + added.String()
}
