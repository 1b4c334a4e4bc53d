package replay_test

import (
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"pivi/internal/term/screen"
	"pivi/replay"
	"pivi/test/rapidseed"
)

func TestMain(m *testing.M) { rapidseed.Main(m) }

var cleanings = map[string]struct{ text, want string }{
	"styling":                {"\x1b[1;38;5;9ma\x1b[4:3m\x1b[38:2::1:2:3mb\x1b[m", "\x1b[1;38;5;9ma\x1b[4:3m\x1b[38:2::1:2:3mb\x1b[m"},
	"text":                   {"日本 e\u0301 👩‍💻 <&>", "日本 e\u0301 👩‍💻 <&>"},
	"C0 and delete":          {"a\x00\a\b\x7fb\r\nc", "ab\nc"},
	"C1":                     {"a\u0085\u009b31mb\u009d0;title\u009cc", "abc"},
	"invalid UTF-8":          {"a\x9b2Jb", "a\uFFFD2Jb"},
	"halves of a C1":         {"\xc2\x00\x9b", "\uFFFD\uFFFD"},
	"cursor moves":           {"a\x1b[2J\x1b[1;1H\x1b[?25l\x1b7\x1bM\x1b(B\x1b[2 qb", "ab"},
	"not SGR, but ends in m": {"a\x1b[>4;2m\x1b[?4m\x1b[1 mb", "ab"},
	"hyperlink":              {"\x1b]8;;file:///x\x1b\\link\x1b]8;;\a.", "link."},
	"0x9c inside a letter":   {"a\x1b]8;;file:///本x\x1b\\b", "ab"},
	"DCS":                    {"a\x1bPq#0\a\n~~\x1b\\b", "ab"},
	"Pi's cursor marker":     {"a\x1b_pi:c\ab", "ab"},
	"unfinished CSI":         {"a\x1b[3\nb\x1b[31", "a\nb"},
	"unfinished OSC":         {"a\x1b]0;title\nb\x1b]0;x\x1b[1mc", "a\nb\x1b[1mc"},
	"lone escapes":           {"a\x1b\x1b[1m\x1b日\x1b", "a\x1b[1m日"},
	"tabs":                   {"\ta\t\x1b[1m日本\tb\nc\td", "        a       \x1b[1m日本    b\nc       d"},
}

func TestClean(t *testing.T) {
	for name, c := range cleanings {
		if got := replay.Clean(c.text); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

var validSGR = regexp.MustCompile("\x1b\\[[0-9;:]*m")

func checkCleaning(t interface{ Fatalf(string, ...any) }, text string) {
	cleaned := replay.Clean(text)
	isControl := func(r rune) bool { return r != '\n' && unicode.IsControl(r) }
	if !utf8.ValidString(cleaned) || strings.ContainsFunc(validSGR.ReplaceAllString(cleaned, " "), isControl) {
		t.Fatalf("a control got through: %q", cleaned)
	}
	if again := replay.Clean(cleaned); again != cleaned {
		t.Fatalf("%q became %q when cleaned again", cleaned, again)
	}
	svg := screen.FromANSI(strings.Split(cleaned, "\n"), 21, 4).SVG()
	for decoder := xml.NewDecoder(strings.NewReader(svg)); ; {
		if _, err := decoder.Token(); errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			t.Fatalf("%v in %q", err, svg)
		}
	}
}

func TestOnlyStylingGetsThrough(t *testing.T) {
	piece := rapid.OneOf(
		rapid.SampledFrom([]string{
			"\x1b", "\x1b[", "\x1b]", "\x1bP", "\x1b_", "\x1b\\", "\u009b", "\u009c", "\u009d", "\xc2", "\x9b", "\a", "\t", "\n",
			"[", "m", "1", "38", "2", "5", ";", ":", "?", " ", "<", "&", "]]>", "\uffff", "日", "\u0301", "👩", "\u200d", "─",
		}),
		rapid.StringMatching("\x1b\\[([34]8[;:][25])?[0-9;:]{0,12}m"),
		rapid.StringMatching("(\x1b[\\[\\]P_(]|[\u009b\u009d\u0090])[?>]?[0-9;]{0,3} ?(m|H|\a|\u009c)"),
		rapid.Map(rapid.SliceOf(rapid.Byte()), func(b []byte) string { return string(b) }),
		rapid.String(),
	)
	rapid.Check(t, func(t *rapid.T) {
		checkCleaning(t, strings.Join(rapid.SliceOfN(piece, 10, 100).Draw(t, "pieces"), ""))
	})
}

func FuzzClean(f *testing.F) {
	for _, c := range cleanings {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) { checkCleaning(t, text) })
}
