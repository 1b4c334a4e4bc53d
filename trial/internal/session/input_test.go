package session

import (
	"bufio"
	"errors"
	"io"
	"strings"
	"testing"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"pivi/trial/internal/trialtest"
)

func TestPipedInput(t *testing.T) {
	const tooLong = "limit reached: 4096 characters a prompt"
	for input, want := range map[string]string{
		"":                              "EOF",
		"\rFix it\rnext":                "Fix it",
		" \r\n\n":                       "EOF",
		"\uFEFF\r\n Fix it \r\nnext":    "Fix it",
		strings.Repeat("é", 4096):       strings.Repeat("é", 4096),
		strings.Repeat("é", 4097):       tooLong,
		strings.Repeat("x", 1<<20):      tooLong,
		"\xff\xfeF\x00i\x00x\x00\n\x00": "the input is not UTF-8 text; if it is UTF-16, save it again as UTF-8",
	} {
		lines := &pipedLines{next: make(chan pipedLine, 1)}
		go lines.read(t.Context(), strings.NewReader(input), 4096)
		got, err := lines.prompt(t.Context(), "")
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%.40q gave %.80q, want %.80q", input, got, want)
		}
	}
}

// typed returns the draft after the keys, with a bar at the cursor.
func typed(keys string) string {
	var e editor
	for in := bufio.NewReader(strings.NewReader(keys)); ; {
		pressed, err := readKey(in)
		if err != nil {
			return string(e.draft[:e.cursor]) + "|" + string(e.draft[e.cursor:])
		}
		e.edit(pressed)
	}
}

func TestEditing(t *testing.T) {
	for keys, want := range map[string]string{
		"a柿c\x1b[D\x7f":                        "a|c",
		"\x7fab\x01\x7f\x1b[3~":                "|b",
		"one two  \x17":                        "one |",
		"one\x1b[H\x1bOC\x15":                  "|",
		"ab\x1b[H\x05\x1b[C\x1b[A\x1b[1;5Dc":   "abc|",
		"\x1b[200~a\r\nb\x1b[2J\x03c\x1b[201~": "a bc|",
	} {
		if got := typed(keys); got != want {
			t.Errorf("%q gave %q, want %q", keys, got, want)
		}
	}
}

func TestThePromptLeavesNoPieceInATerminalThatWrapsItAnew(t *testing.T) {
	var out strings.Builder
	e := editor{display: &display{out: &out}, out: -1, ended: make(chan struct{})}
	close(e.ended)
	if _, err := e.prompt(t.Context(), "Fix it"); !errors.Is(err, io.EOF) {
		t.Fatal(err)
	}
	trialtest.InOrder(t, out.String(), ansi.ResetModeAutoWrap, "> Fix it", ansi.HideCursor, inverse+" "+reset,
		ansi.EraseScreenBelow+"\r", ansi.SetModeAutoWrap, ansi.ShowCursor)
}

func TestNoKeysPutAControlInTheDraft(t *testing.T) {
	pieces := []string{"\x1b", "[", "O", "D", "C", "3~", "\x1b[200~", "\x1b[201~", "\x1b[31m", "\x7f", "\x17", "\x01", "\r", "\t", "\xff", "\u009b", " ", "柿"}
	rapid.Check(t, func(t *rapid.T) {
		keys := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "keys"), "")
		if draft := typed(keys); strings.ContainsFunc(draft, unicode.IsControl) {
			t.Fatalf("the draft is %q", draft)
		}
	})
}
