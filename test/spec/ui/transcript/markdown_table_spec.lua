local random = require("support.random")
local spec = require("support.spec")
local transcripts = require("support.transcripts")

local WIDE = "| key | meaning |\n|--:|--|\n| `a` | one **two** three four five six |\n| b | x \\| y |"

spec.it("lines up a table that fits, however it is spaced", function()
  spec.equal(transcripts.answer("left|mid|right\n:-|:-:|-:\n*a*|漢|`1|2`\n|     b     |\nc|d|e|f"):rows(), {
    "│ left │ mid │ right │",
    "├──────┼─────┼───────┤",
    "│ a    │ 漢  │   1|2 │",
    "│ b    │     │       │",
    "│ c    │  d  │   e|f │",
  })
end)

spec.it("takes bars with no rule below them for text", function()
  spec.equal(transcripts.answer("| a | b |\n| c | d |"):rows(), { "| a | b |", "| c | d |" })
end)

spec.it("wraps cells in their columns, and again at another width", function()
  local shown = transcripts.answer(WIDE, 23)
  spec.equal(shown:rows(), {
    "│ key │ meaning       │",
    "├─────┼───────────────┤",
    "│   a │ one two three │",
    "│     │ four five six │",
    "├┄┄┄┄┄┼┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┤",
    "│   b │ x | y         │",
  })
  spec.equal(table.concat(vim.fn.getline(1, "$"), "\n"), WIDE)
  vim.api.nvim_win_set_width(0, 70)
  shown:settle()
  spec.equal(shown:rows()[3], "│   a │ one two three four five six │")
end)

spec.it("puts cells below one another where columns have no room", function()
  local shown = transcripts.answer(WIDE, 14)
  spec.contains(
    shown:text(),
    "key: a\nmeaning: one\ntwo three four\nfive six\n┄┄┄┄┄┄┄┄┄┄┄┄┄┄\nkey: b"
  )
end)

spec.it("shows a row that needs more rows than it has characters", function()
  spec.contains(
    transcripts.answer("one two three four|five six seven eight\n--|-\na|b", 8):text(),
    "four: a\nfive six\nseven\neight: b"
  )
end)

spec.it("covers nothing while two windows differ in width", function()
  local shown = transcripts.answer(WIDE, 23)
  vim.api.nvim_open_win(0, false, { relative = "editor", row = 0, col = 60, width = 50, height = 9 })
  shown:settle()
  spec.contains(shown:text(), "| a | one two")
end)

spec.it("lays a table out for the tab page that is on screen", function()
  local shown = transcripts.answer(WIDE, 23)
  local narrow = shown:text()
  vim.cmd("tab split")
  shown:settle()
  spec.contains(shown:text(), "│   a │ one two three four five six │")
  vim.cmd.tabprevious()
  shown:settle()
  spec.equal(shown:text(), narrow)
end)

local WORDS = {
  { "a", "a" },
  { "word", "word" },
  { "averyveryverylongword", "averyveryverylongword" },
  { "**bold**", "bold" },
  { "`x\\|y`", "x|y" },
  { "漢字かな漢字", "漢字かな漢字" },
  { "🚀", "🚀" },
  { "e\204\129", "e\204\129" },
  { "t\tb", "tb" },
  { "[l](u)", "l(u)" },
}

local function any_table()
  local count = random.integer(1, 3)
  local prefix = random.one_of({ { "", "" }, { "> ", "> " }, { "- ", "  " } })
  local input = { width = random.integer(34, 90), columns = {}, lines = {} }
  for row = 1, random.integer(2, 4) do
    local cells = {}
    for column = 1, count do
      local words = random.list(WORDS, 1, random.one_of({ 1, 7 }))
      for position, word in ipairs(words) do
        input.columns[column] = (input.columns[column] or "") .. word[2]
        words[position] = word[1]
      end
      cells[column] = table.concat(words, " ") .. (" "):rep(random.one_of({ 0, 0, 30 }))
    end
    input.lines[#input.lines + 1] = prefix[math.min(row, 2)] .. "| " .. table.concat(cells, " | ") .. " |"
    input.lines[#input.lines + 1] = row == 1 and prefix[2] .. "|" .. ("---|"):rep(count) or nil
  end
  input.text = table.concat(input.lines, random.one_of({ "\n", "\r\n" }))
  input.margin = #prefix[1]
  return input
end

spec.it("shows every letter in its own column, between straight borders", function()
  spec.for_all(any_table, function(input)
    local shown = transcripts.answer(input.text, input.width)
    local columns, borders = {}, nil
    for _, row in ipairs(shown:rows()) do
      row = vim.fn.strcharpart(row, input.margin)
      spec.truthy(row:find("^│") or row:find("^├"), shown:text())
      if row:find("^│") then
        local cells = vim.list_slice(vim.split(row, "│"), 2, #input.columns + 1)
        borders = borders or vim.tbl_map(vim.api.nvim_strwidth, cells)
        spec.equal(vim.tbl_map(vim.api.nvim_strwidth, cells), borders, shown:text())
        for column, cell in ipairs(cells) do
          columns[column] = (columns[column] or "") .. cell:gsub(" ", "")
        end
      end
    end
    spec.equal(columns, input.columns, shown:text())
  end)
end)

spec.it("scrolls through all of a table, and of a row, that is taller than the window", function()
  local lines, words = { "| a | b | c |", "|-|-|-|" }, {}
  for row, size in ipairs({ 12, 90, 12, 12 }) do
    local cell = {}
    for word = 1, size do
      cell[word] = ("w%d.%d."):format(row, word)
    end
    vim.list_extend(words, cell)
    lines[#lines + 1] = ("| %s | some other words | and some more words |"):format(table.concat(cell, " "))
  end
  local shown = transcripts.answer(table.concat(lines, "\n"), 44, 10)
  for _, way in ipairs({ { "gg", "<C-e>" }, { "G$", "<C-y>" } }) do
    local seen = {}
    shown:press(way[1])
    for step = 1, 130 do
      seen[step] = shown:text()
      shown:press(way[2])
    end
    local all = table.concat(seen)
    spec.equal(
      vim.tbl_filter(function(word)
        return not all:find(word, 1, true)
      end, words),
      {},
      way[2]
    )
  end
end)
