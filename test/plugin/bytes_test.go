package plugin

import (
	_ "embed"
	"encoding/hex"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"pgregory.net/rapid"

	"pivi/test/luatest"
)

//go:embed testdata/bytes.lua
var editOneWord string

func wide(text string, bigEndian bool) string {
	var bytes []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + strings.TrimPrefix(text, "\ufeff"))) {
		if bigEndian {
			unit = unit<<8 | unit>>8
		}
		bytes = append(bytes, byte(unit), byte(unit>>8))
	}
	return string(bytes)
}

func TestAnEditChangesNoOtherByte(t *testing.T) {
	t.Parallel()
	nvim := luatest.Start(t)
	piece := rapid.SampledFrom([]string{"a", " ", "é", "🚀", "\ufffd", "\xa0", "\xe9", "\xe2\x82", "\x99", "\r", "\x1a", "END", "END", "END"})
	part := rapid.Map(rapid.SliceOfN(piece, 0, 6), func(pieces []string) string { return strings.Join(pieces, "") })
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.SampledFrom([]string{"", "", "\ufeff"}).Draw(t, "mark") + part.Draw(t, "head") + "WORD" + part.Draw(t, "tail")
		text = strings.ReplaceAll(text, "END", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line end"))
		before := text
		after := strings.Replace(text, "WORD", "other", 1)
		if order := rapid.IntRange(0, 5).Draw(t, "UTF-16"); order < 2 {
			before = wide(before, order == 1)
			after = wide(after, order == 1)
		}
		var saved string
		beforeRead := rapid.SampledFrom([]string{"", "", "ffs=unix", "ffs=dos", "ffs=unix,dos,mac", "fencs=ucs-bom,utf-8"}).Draw(t, "before the read")
		afterRead := rapid.SampledFrom([]string{"", "", "ff=unix fenc=utf-8", "ff=dos bomb", "fenc=latin1", "fenc=utf-16le", "nobomb"}).Draw(t, "after it")
		typed := rapid.Bool().Draw(t, "typed")
		nvim.Exec(t, &saved, editOneWord, hex.EncodeToString([]byte(before)), beforeRead, afterRead, typed)
		// With unsaved text there is no way around a buffer that has lost some of the file.
		isLossy := typed && ((beforeRead != "" || isWide(before) && strings.HasSuffix(text, "\x1a")) && strings.Contains(saved, "Ask the user to save it") || !utf8.ValidString(before) && strings.Contains(saved, "read-only"))
		wasRefused := isLossy || isWide(before) && saved == "refused"
		if !wasRefused && !strings.EqualFold(saved, hex.EncodeToString([]byte(after))) {
			t.Fatalf("%q became %s, not %x", before, saved, after)
		}
	})
}

// isWide tells UTF-16, which only a buffer can decode. It is refused where the buffer cannot give it back.
func isWide(bytes string) bool { return strings.Contains(bytes, "\x00") }
