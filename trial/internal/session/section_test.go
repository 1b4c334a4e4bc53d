package session

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"pivi/trial/internal/task"
)

var harmless = regexp.MustCompile(`\x1b\[[0-9;:]*m|\r?\n`)

// firstControl returns the text from the first control that is neither styling nor a line's end.
func firstControl(text string) string {
	text = harmless.ReplaceAllString(text, "")
	if at := strings.IndexFunc(text, unicode.IsControl); at >= 0 {
		return text[at:]
	}
	return ""
}

func newSection() (*section, *strings.Builder) {
	out := new(strings.Builder)
	return &section{display: &display{out: out, styled: true}, limits: task.DefaultLimits()}, out
}

func (s *section) delta(quoted []byte) {
	var e event
	e.Update.Type = "text_delta"
	e.Update.Delta = quoted
	s.show("message_update", e)
}

func TestDeltasAreJoinedBeforeTheyCount(t *testing.T) {
	s, out := newSection()
	for range 2048 {
		s.delta([]byte(`"a"`))
		s.delta([]byte(`"b"`))
		s.flush()
	}
	if s.overflow != nil {
		t.Fatal(s.overflow)
	}
	s.delta([]byte(`"c"`))
	s.endText()
	fails(t, s.overflow, "limit reached: 2048 display events a turn")
	if out.String() != "\n"+strings.Repeat("ab", 2048) {
		t.Errorf("shown: %q", out)
	}
}

func TestACharacterOrASequenceThatDeltasSplitStaysWhole(t *testing.T) {
	s, out := newSection()
	for _, quoted := range []string{`"a\ud83d"`, `"\ude00\u001b["`, `"2Jb\u001b[3"`, `"1mc"`} {
		s.delta([]byte(quoted))
		s.flush()
	}
	s.endText()
	if want := "\na😀b" + red + "c" + reset; out.String() != want {
		t.Errorf("got %q, want %q", out, want)
	}
}

func TestNoSplitOfAStreamLetsAControlThrough(t *testing.T) {
	pieces := []string{"\x1b", "[", "]", "P", "2J", "31", "m", "7717;", "\a", "\\", "\u009b", "\u009d", "\r", "\n", "\t", "\b", "x", "柿"}
	rapid.Check(t, func(t *rapid.T) {
		s, out := newSection()
		for _, piece := range rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces") {
			quoted, _ := json.Marshal(piece)
			s.delta(quoted)
			if rapid.Bool().Draw(t, "flush") {
				s.flush()
			}
		}
		s.endText()
		if control := firstControl(out.String()); control != "" {
			t.Fatalf("the terminal was sent %q", control)
		}
	})
}
