package record

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"pivi/internal/feature"
)

// maxQuoted is the longest text in a quoted argument. Its escapes can double it.
const maxQuoted = feature.MaxLineBytes / 2

// page is a feature as it is written.
type page struct {
	text    strings.Builder
	lines   int
	keyword string
	notes   []Note
	noted   map[string]int
}

func (p *page) write(text string) {
	p.text.WriteString(text)
	p.lines += strings.Count(text, "\n")
}

// paragraph leaves a line empty, after which a step has its own keyword again.
func (p *page) paragraph() {
	p.write("\n")
	p.keyword = ""
}

func (p *page) step(keyword, format string, values ...any) {
	spelt := keyword
	if keyword == p.keyword {
		spelt = "And"
	}
	p.keyword = keyword
	p.write("    " + spelt + " " + fmt.Sprintf(format, values...) + "\n")
}

func (p *page) stepWithDoc(keyword, phrase, doc string) {
	if feature.Writable(doc) != strings.ReplaceAll(doc, "\r\n", "\n") {
		p.note("A text has control characters or a line over 64 KB, which are spelt out or broken.")
	}
	p.step(keyword, "%s", phrase)
	p.write(feature.DocString(doc))
}

// stepWithText is for a phrase that takes either a quoted argument or a doc string.
func (p *page) stepWithText(keyword, phrase, text string) {
	if len(text) <= 100 && !strings.Contains(text, "\n") && feature.Writable(text) == text {
		p.step(keyword, "%s %s", phrase, feature.Quote(text))
	} else {
		p.stepWithDoc(keyword, phrase+":", text)
	}
}

// quote is for a phrase that takes no doc string.
func (p *page) quote(text string) string {
	written := feature.Pieces(feature.Writable(text), maxQuoted)[0]
	if written != strings.ReplaceAll(text, "\r\n", "\n") {
		p.note("A text has control characters or is over 30 KB, and is spelt out or cut short.")
	}
	return feature.Quote(written)
}

// note says what is not reproduced, here and to the user.
func (p *page) note(texts ...string) {
	for _, text := range texts {
		text = oneLine(text, 400)
		if p.noted[text] == 0 {
			p.notes = append(p.notes, Note{Text: text})
			p.noted[text] = len(p.notes)
		}
		p.write("    # " + text + "\n")
		note := &p.notes[p.noted[text]-1]
		note.Lines = append(note.Lines, p.lines)
	}
}

// file writes the step that gives a file exactly this content.
func (p *page) file(path, content string) {
	// A stretch of empty lines stands for those that were never read.
	const longGap = 12
	text, ends := strings.CutSuffix(content, "\n")
	if (content == "" || (ends && text != "")) && feature.Writable(text) == text &&
		!strings.Contains(text, strings.Repeat("\n", longGap)) && !strings.HasPrefix(text, "\uFEFF") {
		p.stepWithDoc("Given", "a file "+feature.Quote(path)+" containing:", text)
		return
	}
	var pieces []string
	for content != "" {
		length := len(content) - len(strings.TrimLeft(content, "\n"))
		if length > 1 {
			pieces = append(pieces, strconv.Itoa(length))
		} else {
			line, _, _ := strings.Cut(content, "\n")
			length = min(len(line)+1, len(content))
			// JSON spells a byte in up to six.
			for _, piece := range feature.Pieces(content[:length], feature.MaxLineBytes/8) {
				pieces = append(pieces, quoteJSON(piece))
			}
		}
		content = content[length:]
	}
	p.stepWithDoc("Given", "a file "+feature.Quote(path)+" made of:", strings.Join(pieces, "\n"))
}

func oneLine(text string, bytes int) string {
	line := feature.Writable(strings.Join(strings.Fields(feature.Pieces(text, 2*bytes)[0]), " "))
	if len(line) > bytes {
		return feature.Pieces(line, bytes)[0] + "…"
	}
	return line
}

// excerpt is the start of the first stretch of a text that says something and can be quoted as it is, or else empty.
func excerpt(text string) (best string) {
	const longest, telling = 80, 8
	for stretch := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == utf8.RuneError || r == '\uFEFF' || feature.IsUnwritable(r) }) {
		if stretch = strings.TrimSpace(feature.Pieces(strings.TrimSpace(stretch), longest)[0]); len(stretch) >= telling {
			return stretch
		} else if len(stretch) > len(best) {
			best = stretch
		}
	}
	return best
}
