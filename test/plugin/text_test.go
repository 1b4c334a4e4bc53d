package plugin

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"pivi/test/luatest"
)

func TestTextHelpersCutNoCharacter(t *testing.T) {
	nvim := luatest.Start(t)
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching("(a| |é|e\u0301|日|🙂|한|\n|\r|\t|\x00|\u009b|\x1b\\[1m){0,20}").Draw(t, "text")
		size := rapid.IntRange(1, 30).Draw(t, "size")
		var got struct {
			Head, Tail, Line, Fit string
			Width                 int
		}
		nvim.Exec(t, &got, `
			local text, source, size = require("pivi.base.text"), ...
			local fit = text.fit(text.one_line(source), size)
			return {
				Head = text.head(source, size), Tail = text.tail(source, size),
				Line = text.one_line(source, size), Fit = fit, Width = vim.api.nvim_strwidth(fit),
			}`,
			text, size)
		if !utf8.ValidString(got.Head+" "+got.Tail+" "+got.Line+" "+got.Fit) || strings.ContainsFunc(got.Line+got.Fit, unicode.IsControl) ||
			!strings.HasSuffix(text, got.Tail) || len(got.Tail) > size || len(got.Tail) < min(size-3, len(text)) ||
			!strings.HasPrefix(text, got.Head) || len(got.Head) > size || len(got.Head) < min(size-3, len(text)) || got.Width > size {
			t.Fatalf("got %#v", got)
		}
	})
}

func TestTextHelpersOnTheirEdges(t *testing.T) {
	nvim := luatest.Start(t)
	for call, want := range map[string]string{
		`rounded(999)`: "999", `rounded(12345)`: "12.3k", `rounded(999999)`: "1.0M",
		`plain("\27]0;title\7\\n")`:             `\n`,
		`plain("\27]8;;url\27\\link\r\n")`:      "link",
		`whole("a\237\160\189한")`:               "a\uFFFD한",
		`mend("\237\160\189", "\237\185\130!")`: "🙂!",
	} {
		var got string
		if nvim.Exec(t, &got, `return (require("pivi.base.text").`+call+")"); got != want {
			t.Errorf("%s gave %q, want %q", call, got, want)
		}
	}
}
