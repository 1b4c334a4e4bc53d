-- Texts for tests of diffs and merges.
local random = require("support.random")

local M = {}

---Its lines repeat, so that a diff has several ways to match them, and its last newline may be missing.
function M.any_text()
  return random.text({ "a", "b", "c", "é", "", "}" }, 0, 8, "\n") .. random.one_of({ "\n", "" })
end

---Puts the mark in or beside some lines of the text.
function M.typed_into(text, mark)
  local lines = vim.split(text, "\n")
  for _ = 1, random.integer(1, 3) do
    local line = random.integer(1, #lines)
    lines[line] = random.one_of({ mark, mark .. "\n" .. lines[line], lines[line] .. mark })
  end
  return table.concat(lines, "\n")
end

function M.count(text, mark)
  return select(2, text:gsub(mark, ""))
end

---Changes a line, which ends in a newline. Where no two lines are alike, a diff can read the result in one way only.
function M.any_change(line)
  return random.one_of({ "", "new " .. line, line .. "after " .. line, "before " .. line .. line })
end

return M
