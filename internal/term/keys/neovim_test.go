package keys

import (
	"slices"
	"strings"
	"testing"

	"pivi/test/rapidseed"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) { rapidseed.Main(m) }

func TestKeysBecomeTheBytesOfATerminal(t *testing.T) {
	for keys, want := range map[string]string{
		"<C-s>": "\x13", "<c-C>": "\x03", "<M-CR>": "\x1b\r", "<A-x>": "\x1bx", `<C-\><C-N>`: "\x1c\x0e",
		"<S-Tab>": "\x1b[Z", "é<BS><Up>": "é\x7f\x1b[A", "a < b > c <i>": "a < b > c <i>", "<C-Space>": "\x00",
		"<Esc>": "\x1b[27u", "<F1><F4><F5>": "\x1bOP\x1bOS\x1b[15~", "<M-C-a><Del>": "\x1b\x01\x1b[3~",
	} {
		if got, err := FromNeovim(keys); got != want || err != nil {
			t.Errorf("%s gave %q, %v; want %q", keys, got, err, want)
		}
	}
}

func TestAKeyWithNoBytesIsRefused(t *testing.T) {
	for _, key := range []string{"<Cmd>", "<C-CR>", "<M-Up>", "<D-s>", "<M-Nothing>", "<M-Esc>", "<C-[>"} {
		if _, err := FromNeovim("a" + key); err == nil || !strings.Contains(err.Error(), key) {
			t.Errorf("%s gave the error %v", key, err)
		}
	}
}

func TestStrokesAreSplitAndTakeKittysBytesWhereXtermHasNone(t *testing.T) {
	for keys, want := range map[string][]string{
		"ab<Esc><CR>c <i>": {"ab", "\x1b", "\r", "c <i>"}, "<S-CR><C-S-K>": {"\x1b[13;2u", "\x1b[107;6u"},
		"<C-A-p><M-Up>": {"\x1b\x10", "\x1b[1;3A"}, "<D-/>": {"\x1b[47;9u"}, "": {},
	} {
		if got, err := Strokes(keys); !slices.Equal(got, want) || err != nil {
			t.Errorf("%s gave %q, %v; want %q", keys, got, err, want)
		}
	}
	for _, name := range []string{"<Cmd>", "<Ctrl-Shift-t>", "<ctrl+t>", "<C+t>"} {
		if _, err := Strokes("a" + name); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s gave the error %v", name, err)
		}
	}
}

func TestEscapedTextStaysText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`(<|>|C-|CR|lt|é|a| )*`).Draw(t, "text")
		if got, err := FromNeovim(strings.ReplaceAll(text, "<", "<lt>")); got != text || err != nil {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}
