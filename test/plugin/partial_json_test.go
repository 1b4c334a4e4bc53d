package plugin

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pivi/test/luatest"
)

const feedPieces = `
local parser = require("pivi.session.conversation.partial_json").new()
for _, piece in ipairs((...)) do
	parser:feed(piece)
	parser:value()
end
`

func drawJSON(t *rapid.T, depth int, object bool) string {
	text := rapid.StringMatching(`"(a|é|🙂|[{,:\]]|\\[n"\\/]|\\u00e9|\\u0000|\\ud83d\\ude42|\\ud83d|\\ude42)*"`)
	kind := 4
	if !object {
		kind = rapid.IntRange(0, min(2+depth, 4)).Draw(t, "kind")
	}
	if kind < 2 {
		return text.Draw(t, "string")
	} else if kind == 2 {
		return rapid.SampledFrom([]string{"true", "false", "null", "0", "-12.5", "1E+3"}).Draw(t, "word")
	}
	var items []string
	for i := range rapid.IntRange(0, 3).Draw(t, "items") {
		item := drawJSON(t, depth-1, false)
		if kind == 4 {
			item = `"` + string(rune('a'+i)) + text.Draw(t, "key")[1:] + ": " + item
		}
		items = append(items, item)
	}
	return map[int]string{3: "[", 4: "{"}[kind] + strings.Join(items, ",\n") + map[int]string{3: "]", 4: "}"}[kind]
}

func TestPartialJSONAgreesWithTheWholeValueForAnyCutting(t *testing.T) {
	nvim := luatest.Start(t)
	rapid.Check(t, func(t *rapid.T) {
		source := drawJSON(t, 4, true)
		if !json.Valid([]byte(source)) {
			t.Fatalf("drew %s", source)
		}
		nvim.Exec(t, nil, feedPieces+`
			local whole = assert(require("pivi.base.json").decode(select(2, ...)))
			assert(vim.deep_equal(parser:value(), whole), vim.inspect({ got = parser:value(), want = whole }))`,
			drawPieces(t, source), source)
	})
}

func TestPartialJSONReadsAnyBytesWithoutAnError(t *testing.T) {
	nvim := luatest.Start(t)
	token := rapid.OneOf(
		rapid.SampledFrom([]string{"{", "}", "[", "]", `"`, `\`, `\u`, `\ud83d`, ":", ",", "null", "nan", "1", strings.Repeat("[", 70)}),
		rapid.Map(rapid.Byte(), func(b byte) string { return string([]byte{b}) }))
	rapid.Check(t, func(t *rapid.T) {
		nvim.Exec(t, nil, feedPieces, drawPieces(t, strings.Join(rapid.SliceOfN(token, 0, 40).Draw(t, "tokens"), "")))
	})
}

func TestPartialJSONShowsAStringAsFarAsItGoes(t *testing.T) {
	nvim := luatest.Start(t)
	for source, want := range map[string]string{
		`{"a": "x\ny`: "x\ny", `{"a": "x\`: "x", `{"a": "x\ud83d\ude`: "x", `{"a": "x", "b`: "x",
		`{"a": "\ud83d\ud83d\ude42`: "\xed\xa0\xbd🙂",
	} {
		var got string
		if nvim.Exec(t, &got, feedPieces+"return parser:value().a", strings.Split(source, "")); got != want {
			t.Errorf("%s gave %q, want %q", source, got, want)
		}
	}
}
