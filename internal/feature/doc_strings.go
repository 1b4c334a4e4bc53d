package feature

import (
	"bytes"
	"strings"

	gherkin "github.com/cucumber/gherkin/go/v42"
)

// docBuilder hands Gherkin's own builder each doc string in one piece. Given lines, that builder
// takes a time that grows with the square of their number.
type docBuilder struct {
	gherkin.AstBuilder
	spans []docSpan
	open  *gherkin.Location
	lines []string
}

// docSpan is a doc string's lines between its delimiters, counted from zero, and the width of its margin.
type docSpan struct{ first, end, margin int }

func (b *docBuilder) Build(token *gherkin.Token) (bool, error) {
	switch delimiter := token.Type == gherkin.TokenTypeDocStringSeparator; {
	case delimiter && b.open == nil:
		b.open = token.Location
	case delimiter:
		whole := &gherkin.Token{Type: gherkin.TokenTypeOther, Text: strings.Join(b.lines, "\n")}
		b.spans = append(b.spans, docSpan{first: b.open.Line, end: token.Location.Line - 1, margin: b.open.Column - 1})
		b.open = nil
		b.lines = nil
		if ok, err := b.AstBuilder.Build(whole); err != nil {
			return ok, err
		}
	case b.open != nil:
		b.lines = append(b.lines, token.Text)
		return true, nil
	}
	return b.AstBuilder.Build(token)
}

func build(source []byte, newID func() string) (*docBuilder, error) {
	builder := &docBuilder{AstBuilder: gherkin.NewAstBuilder(newID)}
	return builder, gherkin.NewParser(builder).Parse(gherkin.NewScanner(bytes.NewReader(source)), gherkin.NewMatcher(gherkin.DialectsBuiltin()))
}

// spaceIndent turns the tabs of each doc string's margin into spaces, the only margin that
// Gherkin takes off. Tabs beyond the margin are content. It reports whether there were any.
func spaceIndent(source []byte, spans []docSpan) (changed bool) {
	lines := bytes.SplitAfter(source, []byte("\n"))
	for _, span := range spans {
		for _, line := range lines[span.first:span.end] {
			for i := range min(span.margin, len(line)-len(bytes.TrimLeft(line, " \t"))) {
				changed = changed || line[i] == '\t'
				line[i] = ' '
			}
		}
	}
	return changed
}

// emptied closes each doc string at once, and leaves blank lines in its place.
func emptied(source []byte, spans []docSpan) []byte {
	lines := bytes.SplitAfter(source, []byte("\n"))
	for _, span := range spans {
		closing := bytes.TrimSpace(lines[span.end])
		for i := span.first; i <= span.end; i++ {
			lines[i] = []byte("\n")
		}
		lines[span.first] = append(bytes.Clone(closing), '\n')
	}
	return bytes.Join(lines, nil)
}
