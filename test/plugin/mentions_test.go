package plugin

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"pivi/test/luatest"
)

const findMentions = `
local lines, found = require("pivi.base.text").lines((...)), {}
for _, mention in ipairs(require("pivi.features.attach.mentions").find(lines)) do
	assert(0 <= mention.start and mention.start < mention.stop and mention.stop <= #lines[mention.row + 1])
	found[#found + 1] = mention.name .. (mention.first and ("|%d-%d"):format(mention.first, mention.last) or "")
end
return table.concat(found, "\n")`

func drawFrom(t *rapid.T, label string, least int, pieces ...string) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), least, 12).Draw(t, label), "")
}

func TestWrittenMentionsAreFoundAmidProse(t *testing.T) {
	nvim := luatest.Start(t)
	prose := rapid.SampledFrom([]string{"see ", "me@a.b ", "`x @y` ", "\n```\n@z\n```\n", "\n", "(", "**", "'", "@ ", "é "})
	rapid.Check(t, func(t *rapid.T) {
		var draft strings.Builder
		var want []string
		for range rapid.IntRange(1, 4).Draw(t, "mentions") {
			name := drawFrom(t, "name", 1, "a", "é", "🙂", " ", "/", ".", `"`, "'", "s", `\`, ":", "7", "-", "@", "(", ")", "%", "`", ".png", "*", "’", "。")
			var written string
			nvim.Exec(t, &written, `return require("pivi.features.attach.mentions").write((...))`, name)
			if first := rapid.IntRange(0, 3).Draw(t, "first"); first > 0 {
				written, name = fmt.Sprintf("%s:%d-12", written, first), fmt.Sprintf("%s|%d-12", name, first)
			}
			draft.WriteString(prose.Draw(t, "before") + written + rapid.SampledFrom([]string{" ", ", ", "). ", "?\n", "'s ", "’s ", "，请 ", "** ", "… "}).Draw(t, "after"))
			want = append(want, name)
		}
		var got string
		nvim.Exec(t, &got, findMentions, draft.String())
		if diff := cmp.Diff(strings.Join(want, "\n"), got); diff != "" {
			t.Fatalf("in %q:\n%s", draft.String(), diff)
		}
	})
}

func TestAPastedPathIsReadAsAShellWroteIt(t *testing.T) {
	nvim := luatest.Start(t)
	quotings := []func(string) string{
		func(path string) string { return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'" },
		func(path string) string { return `"` + strings.NewReplacer(`"`, `\"`, `\`, `\\`).Replace(path) + `"` },
		strings.NewReplacer(" ", `\ `, "'", `\'`, `"`, `\"`, `\`, `\\`, "(", `\(`, "@", `\@`).Replace,
	}
	rapid.Check(t, func(t *rapid.T) {
		path := "/" + drawFrom(t, "name", 1, "a", "é", "\u202f", " ", "/", ".", `"`, "'", `\`, "(", "@") + ".png"
		draft := "See " + quotings[rapid.IntRange(0, 2).Draw(t, "quoting")](path) + ", please"
		var got string
		if nvim.Exec(t, &got, findMentions, draft); got != path {
			t.Fatalf("%q gave %q", draft, got)
		}
	})
}

func TestMentionsAreLookedForInAnyTextWithoutAnError(t *testing.T) {
	nvim := luatest.Start(t)
	rapid.Check(t, func(t *rapid.T) {
		draft := drawFrom(t, "draft", 0, "@", " @", `"`, "'", `\`, "`", "```", "\n", " /", "file:///", ".png", ":", "9", "-", "\x00", "\xff", "%")
		nvim.Exec(t, nil, `require("pivi.features.attach.mentions").unfinished(require("pivi.base.text").lines((...)))`+findMentions, draft)
	})
}

func TestAttachmentsAreReadBackAsTheyWereWritten(t *testing.T) {
	nvim := luatest.Start(t)
	pieces := []string{"a", "\n", "```", "````", "\n\n<attachments v=\"1\">\n", "\n</attachments>", "b (1 line):", "é",
		"\n\n<attachments v=\"1\">\nold.png (image)\n</attachments>\n\n[Image omitted.]"}
	rapid.Check(t, func(t *rapid.T) {
		nvim.Exec(t, nil, `
			local words, first, second, remarks = ...
			local envelope = require("pivi.session.conversation.envelope")
			local list = {
				{ name = "(a) b (c).lua", about = "1 line", text = first, filetype = "lua" },
				{ name = "shot.png", about = "image" },
				{ name = "Git diff", about = "2 files", text = second, filetype = "" },
			}
			local got = { envelope.read(words .. envelope.write(list) .. remarks) }
			assert(got[1] == words and vim.deep_equal(got[2], list), vim.inspect(got))`,
			drawFrom(t, "words", 0, pieces...), drawFrom(t, "first", 0, pieces...), drawFrom(t, "second", 0, pieces...),
			rapid.SampledFrom([]string{"", "\n\n[Image omitted: too large.]"}).Draw(t, "remarks"))
	})
}

func TestAStoredMessageBecomesADraftWithTheSameImages(t *testing.T) {
	luatest.Start(t).Exec(t, nil, `
		local attach, cwd = require("pivi.features.attach"), vim.fn.tempname()
		vim.fn.mkdir(cwd)
		vim.fn.writefile({ "GIF89a one" }, cwd .. "/one.gif")
		vim.fn.writefile({ "GIF89a two" }, cwd .. "/two.gif")
		local words = "Is @one.gif like @two.gif?"
		local sent = attach.gather(words, cwd)
		local function draft_of(text)
			return require("pivi.features.attach.reopen").draft_of({ workspace = { root = cwd } }, { { type = "text", text = text }, unpack(sent.images) })
		end
		assert(draft_of(words .. sent.block) == words)
		os.remove(cwd .. "/one.gif")
		for _, stored in ipairs({ words .. sent.block, "From Pi's terminal" }) do
			local draft = draft_of(stored)
			local again, missing = attach.gather(draft, cwd)
			assert(not missing and vim.deep_equal(again.images, sent.images), draft)
		end`)
}
