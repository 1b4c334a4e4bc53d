local canvases = require("pivi.ui.canvas")
local markdown = require("pivi.ui.transcript.markdown")
local random = require("support.random")
local spec = require("support.spec")
local transcripts = require("support.transcripts")

-- In `kinds`, C stands for a line of a code block and a dot for any other.
local BLOCKS = {
  { text = "prose", kinds = "." },
  { text = "```inline``` code", kinds = "." },
  { text = "``", kinds = "." },
  { text = "```\n```", kinds = "CC" },
  { text = "```lua\nlocal a\n```", kinds = "CCC" },
  { text = "```\r\nCRLF\r\n```\r", kinds = "CCC" },
  { text = "````md\n```\n# inner\n```\n`````", kinds = "CCCCC" },
  { text = "~~~ sh\n```\n~~~", kinds = "CCC" },
  { text = "- item\n  ```\n  ``` not the end\n  ```", kinds = ".CCC" },
  { text = "- ```\n  a\n\n  ```", kinds = "CCCC" },
  { text = "> ```\n> ends with its quote\n\nprose", kinds = "CC.." },
  { text = "# Title\n    a\n\n\tb\n\nprose\n    more prose", kinds = ".CCC..." },
  { text = "```\n    ```\n```", kinds = "CCC" },
  { text = "<!--\n```\n-->", kinds = "..." },
}
local OPEN_BLOCK = { text = "```\nso far", kinds = "CC" }

local function paint(lines, order)
  local buf = vim.api.nvim_create_buf(false, true)
  local memory = {}
  local kinds = {}
  vim.api.nvim_buf_set_lines(buf, 0, -1, true, lines)
  for _, line in ipairs(order) do
    local canvas = { buf = buf, row = 0, count = #lines, from = line, to = line, width = 80, memory = memory }
    markdown.paint(canvases.new(canvas))
    kinds[line] = "."
  end
  for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(buf, canvases.namespace, 0, -1, { details = true })) do
    if mark[4].hl_group == "PiviCodeBlock" then
      kinds[mark[2] + 1] = "C"
    end
  end
  vim.api.nvim_buf_delete(buf, { force = true })
  return table.concat(kinds)
end

spec.it("finds fences whichever line is painted first", function()
  spec.for_all(function()
    local input = { lines = {}, kinds = "" }
    for _, block in ipairs(vim.list_extend(random.list(BLOCKS, 1, 5), random.list({ OPEN_BLOCK }, 0, 1))) do
      vim.list_extend(input.lines, vim.split(block.text, "\n"))
      input.kinds = input.kinds .. block.kinds
    end
    input.order = random.shuffled(vim.fn.range(1, #input.lines))
    return input
  end, function(input)
    spec.equal(paint(input.lines, input.order), input.kinds)
  end)
end)

-- What is written, and what shows if that differs.
local LOOKS = {
  ["stars that close nothing"] = { "Call f(*args, **kwargs) or g(*a, *b) first." },
  ["products"] = { "2*3*4, a*b*c and f(x)*g(y)*2" },
  ["an index before a call"] = { "handlers[name](arg) and a[i](j)" },
  ["names with underscores"] = { "snake_case_name, pkg/__init__.py and self.__dict__" },
  ["tildes"] = { "~/a or ~/b, about ~3, ~~gone~~", "~/a or ~/b, about ~3, gone" },
  ["emphasis"] = { "*a* _b_ **c** __d__ ***e*** **f *g* h**", "a b c d e f g h" },
  ["emphasis between dollars"] = { "$5 is **more** than `$4`", "$5 is more than $4" },
  ["emphasis over two lines"] = { "> **one\n> two** three", "│ one\n│ two three" },
  ["code over two lines"] = { "`a *b*\n*c* d` e", "a *b*\n*c* d e" },
  ["backticks in code"] = { "`a``b` and `` `c` `` and `d", "a``b and `c` and `d" },
  ["escapes"] = { [[\*a\* C:\dir `\*` \\]], [[*a* C:\dir \* \]] },
  ["a hard break"] = { "a\\\nb\\", "a\nb\\" },
  ["entities"] = { "&lt; &#65; &#x42; `&lt;` &what; &#27; a&b", "< A B &lt; &what; &#27; a&b" },
  ["autolinks"] = { "<https://a.org/*b*> <me@a.org> Vec<T>", "https://a.org/*b* me@a.org Vec<T>" },
  ["a link"] = { "[the *fix*](a/_b_.go:16) ![it](c.png)", "the fix (a/_b_.go:16) it (c.png)" },
  ["a link that says its address"] = { "[count.go:16](count.go:16), [`a.go`](a.go)", "count.go:16, a.go" },
  ["brackets in a link"] = { "[a[0]](b) [c](d e) m[i][j]", "a[0] (b) [c](d e) m[i][j]" },
  ["a link's definition"] = { "[a]: /b/*c*/" },
  ["HTML"] = { '<div>\n*a* `b`\n</div>\n\nc <i title="*d*">' },
  ["headings"] = { "## One ##\n# C#\n#include\n####### seven", "One\nC#\n#include\n####### seven" },
  ["an underlined heading"] = { "Title\n=====", "Title\n─────" },
  ["lists"] = { "- a\n  * b\n\n1. c\n\n-1 and +2", "• a\n  ◦ b\n\n1. c\n\n-1 and +2" },
  ["a dash in indented code"] = { "    - a *b*\n    # c" },
  ["a fence on a marker's line"] = {
    "1. ```\n   *x*\n   ```\n\n```\n*y* \\_\n```\n*z*",
    "1.\n   *x*\n\n\n\n*y* \\_\n\nz",
  },
  ["a fence in a quote"] = { "> ~~~\n> > *a*\n> ~~~", "│\n│ > *a*\n│" },
  ["a tab after a marker"] = { "-\t```\n\t*a*\n\t```", "•\n    *a*" },
  ["CRLF"] = { "# a\r\n**b**\r\n```\r\n*c*\r\n```\r\n", "a\nb\n\n*c*" },
}

for name, look in vim.spairs(LOOKS) do
  spec.it("shows " .. name, function()
    spec.equal(transcripts.answer(look[1]):text(), look[2] or look[1])
  end)
end

spec.it("paints a streamed answer as it paints a whole one", function()
  local parts = { "| a | b |\n|--|--|\n| c | " .. ("long "):rep(12) .. "|\n| wider | e |" }
  for _, look in vim.spairs(LOOKS) do
    parts[#parts + 1] = look[1]
  end
  spec.for_all(function()
    local words = random.text(parts, 1, 3, random.one_of({ "\n", "\n\n" }))
    local first = random.integer(0, #words)
    local second = random.integer(first, #words)
    return { words:sub(1, first), words:sub(first + 1, second), words:sub(second + 1) }
  end, function(pieces)
    local whole = transcripts.answer(table.concat(pieces), 40):text()
    local shown = transcripts.open(40)
    local index = shown.conversation:append({ kind = "answer", text = "" })
    for _, piece in ipairs(pieces) do
      shown.live:extend(index, piece)
      shown.transcript.drawing:request()
      shown:settle()
    end
    spec.equal(shown:text(), whole)
  end)
end)

spec.it("paints what is nested or repeated without end", function()
  for _, unit in ipairs({ ">", "- ", "[", "![", "*a ", "`a``", "<a ", "|-" }) do
    local words = "a|b\n" .. unit:rep(1300) .. "x" .. ("](y)"):rep(1300) .. "\n\n**end**"
    spec.equal(table.remove(transcripts.answer(words):rows()), "end", unit)
  end
end)
