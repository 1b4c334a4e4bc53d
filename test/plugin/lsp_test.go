package plugin

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"pivi/test/luatest"
)

// lspPosition is that of the end of the text.
func lspPosition(text, encoding string) map[string]int {
	last := text[strings.LastIndex(text, "\n")+1:]
	units := map[string]int{"utf-8": len(last), "utf-16": len(utf16.Encode([]rune(last))), "utf-32": len([]rune(last))}
	return map[string]int{"line": strings.Count(text, "\n"), "character": units[encoding]}
}

func TestAServersEditsApplyInAnyOrderAndEncoding(t *testing.T) {
	nvim := luatest.Start(t)
	piece := rapid.StringMatching("(a|é|e\u0301|日|🙂|\n){0,5}")
	rapid.Check(t, func(t *rapid.T) {
		encoding := rapid.SampledFrom([]string{"utf-8", "utf-16", "utf-32"}).Draw(t, "encoding")
		old, want, edits := "", "", []map[string]any{}
		for range rapid.IntRange(1, 5).Draw(t, "edits") {
			kept, gone, added := piece.Draw(t, "kept"), piece.Draw(t, "gone"), piece.Draw(t, "added")
			span := map[string]any{"start": lspPosition(old+kept, encoding), "end": lspPosition(old+kept+gone, encoding)}
			edits = append(edits, map[string]any{"range": span, "newText": added})
			old, want = old+kept+gone+".", want+kept+added+"."
		}
		var got string
		nvim.Exec(t, &got, `return (require("pivi.features.lsp.text_edits").apply(...))`, old, rapid.Permutation(edits).Draw(t, "order"), encoding)
		if got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestAServersEditsOnTheirEdges(t *testing.T) {
	nvim := luatest.Start(t)
	for edits, want := range map[string]string{
		`{0, 0, 0, 0, "x"}, {0, 0, 0, 0, "y"}`: "xyone\ntwo\n",
		`{0, 0, 0, 3, "1"}, {0, 0, 0, 3, "1"}`: "1\ntwo\n",
		`{0, 0, 9, 0, "a\r\nb\r\n"}`:           "a\nb\n",
		`{0, 1, 0, 99, ""}`:                    "o\ntwo\n",
		`{0, 0, 0, 2, "x"}, {0, 1, 0, 3, "y"}`: "refused",
		`{9, 0, 9, 1, "x"}`:                    "refused",
	} {
		var got string
		nvim.Exec(t, &got, `
			local edits = vim.tbl_map(function(e)
				return { range = { start = { line = e[1], character = e[2] }, ["end"] = { line = e[3], character = e[4] } }, newText = e[5] }
			end, {`+edits+`})
			return require("pivi.features.lsp.text_edits").apply("one\ntwo\n", edits, "utf-16") or "refused"`)
		if got != want {
			t.Errorf("%s gave %q, want %q", edits, got, want)
		}
	}
}

func TestASymbolIsFoundAsAWholeWord(t *testing.T) {
	nvim := luatest.Start(t)
	for _, c := range []struct {
		line, symbol string
		want         []int
	}{
		{"subtotal total_ total", "total", []int{16}},
		{"étotal totalé “total”", "total", []int{19}},
		{"größe + größe", "größe", []int{0, 10}},
		{"x = cart.total", "cart.total", []int{9}},
		{"a::b->c()", "a::b->c", []int{6}},
		{"合計額 + 合計", "合計", []int{12}},
		{"a+b", "+", []int{1}},
		{"$x.y", "%a", nil},
	} {
		var got []int
		nvim.Exec(t, &got, `
			local line, symbol = ...
			vim.api.nvim_buf_set_lines(0, 0, -1, true, { line })
			local offsets = {}
			for occurrence = 1, 3 do
				local found = require("pivi.features.lsp.symbol").find(0, { line = 1, symbol = symbol, occurrence = occurrence }, "/")
				offsets[#offsets + 1] = found and found.offset
			end
			return offsets`, c.line, c.symbol)
		if !slices.Equal(got, c.want) {
			t.Errorf("%q in %q is at %v, want %v", c.symbol, c.line, got, c.want)
		}
	}
}
