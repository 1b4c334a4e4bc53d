local entries = require("pivi.session.conversation.entries")
local random = require("support.random")
local spec = require("support.spec")
local transcripts = require("support.transcripts")
local yank = require("pivi.ui.transcript.yank")

local said

local function yank_at(shown, line, register)
  vim.notify = function(message)
    said = message
  end
  vim.keymap.set("n", "gy", function()
    yank.at_cursor(shown.transcript)
  end)
  vim.api.nvim_feedkeys(("%dG%sgy"):format(line, register and '"' .. register or ""), "x", false)
  shown:settle()
  return vim.fn.getreg(register or '"')
end

local CODE = { "a = b*c*d", "", "  indented", "\ttab", "> quote", "- dash", "``", "~~~", "# remark", "trailing  " }
local CONTAINERS = { { "> ", "> " }, { "- ", "  " }, { "10. ", "    " } }

spec.it("takes exactly a block's code, from any of its lines", function()
  spec.for_all(function()
    local first, rest = "", ""
    for _, container in ipairs(random.list(CONTAINERS, 0, 3)) do
      first, rest = first .. container[1], rest .. container[2]
    end
    local code = random.list(CODE, 1, 5)
    local lines = { "Before", "", first .. "```text" }
    for _, line in ipairs(code) do
      lines[#lines + 1] = rest .. line
    end
    local line = random.integer(3, #lines)
    vim.list_extend(lines, random.one_of({ { "" }, { rest .. "```", "", "After" } }))
    return { code = code, text = table.concat(lines, random.one_of({ "\n", "\r\n" })), line = line }
  end, function(input)
    spec.equal(yank_at(transcripts.answer(input.text), input.line), table.concat(input.code, "\n") .. "\n")
    spec.equal(vim.fn.getregtype('"'), "V")
  end)
end)

spec.it("takes indented code, and what is left of a tab", function()
  spec.equal(yank_at(transcripts.answer("So:\n\n    a\n\n      b\n\nEnd"), 4), "a\n\n  b\n")
  spec.equal(yank_at(transcripts.answer("- ```\n\ta\n  ```"), 3), "  a\n")
  spec.equal(said, "pivi: yanked the code, 1 line")
end)

spec.it("takes the whole answer from outside its code, and leaves the cursor", function()
  local words = "**So**\0:\n```\na\n```\nEnd"
  spec.equal(yank_at(transcripts.answer(words), 5), words:gsub("%z", "\n") .. "\n")
  spec.equal({ vim.fn.line("."), #vim.fn.getreg("0", 1, true) }, { 5, 5 })
  spec.equal(said, "pivi: yanked the answer, 5 lines")
end)

spec.it("finds code below a title", function()
  local shown = transcripts.open(60)
  shown.conversation:append({ kind = "note", title = "Note", text = "```\na\n```\nb" })
  shown:settle()
  spec.equal({ yank_at(shown, 4), yank_at(shown, 5) }, { "a\n", "```\na\n```\nb\n" })
end)

spec.it("takes a command from its line, and its output from below", function()
  local shown = transcripts.open(60)
  shown.conversation:append(entries.shell("echo a\necho b", { exitCode = 0, output = "\27[1ma\27[0m\nb\n" }))
  shown:settle()
  spec.equal({ yank_at(shown, 1), yank_at(shown, vim.fn.line("$")) }, { "echo a\necho b\n", "a\nb\n" })
end)

spec.it("keeps the register if there is nothing to take", function()
  vim.fn.setreg('"', "mine")
  spec.equal(yank_at(transcripts.answer("```\n```"), 1), "mine")
  spec.equal(said, "pivi: the code is empty")
  spec.equal(yank_at(transcripts.open(60), 1), "mine")
end)

spec.it("uses registers and the clipboard as y does", function()
  local copied = {}
  local function copy(name)
    return function(lines)
      copied[name] = lines[1]
    end
  end
  local function paste()
    return { "" }
  end
  vim.g.clipboard = { copy = { ["+"] = copy("+"), ["*"] = copy("*") }, paste = { ["+"] = paste, ["*"] = paste } }
  local shown = transcripts.answer("one")
  yank_at(shown, 1, "a")
  spec.equal({ yank_at(shown, 1, "A"), copied }, { "one\none\n", {} })
  spec.equal(said, 'pivi: yanked the answer, 1 line into "A')
  vim.o.clipboard = "unnamedplus"
  yank_at(shown, 1)
  spec.equal(copied, { ["+"] = "one" })
  yank_at(shown, 1, "%")
  spec.equal(said, "pivi: the register % cannot be written")
end)
