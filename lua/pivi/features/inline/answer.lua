-- Finds the new text in what a model answers, whole or as far as it has come.
local text = require("pivi.base.text")

local M = {}

---@param answer string
---@param shortest integer a fence with fewer backticks is a part of the text
---@return string[]? lines nil for an answer with nothing in it; an empty block is no lines
---@return boolean clear it has one whole block, as was asked; a refusal or a question has none
function M.lines(answer, shortest)
  local lines = text.lines((answer:gsub("\r\n", "\n")))
  local first
  local depth = 0
  for number, line in ipairs(lines) do
    local fence, rest = line:match("^ ? ? ?(```+)(.*)")
    if fence and not first and #fence >= shortest and not rest:find("`", 1, true) then
      first = number
      shortest = #fence
    elseif fence and first and #fence >= shortest then
      -- A model may open a block within its own, with a fence that is no shorter.
      depth = depth + (rest:find("%S") and 1 or -1)
      if depth < 0 then
        local rest_of_answer = table.concat(lines, "\n", number + 1)
        return vim.list_slice(lines, first + 1, number - 1), not rest_of_answer:find("```", 1, true)
      end
    end
  end
  local from = (first or 0) + 1
  local to = #lines
  while from <= to and not lines[from]:find("%S") do
    from = from + 1
  end
  while to >= from and not lines[to]:find("%S") do
    to = to - 1
  end
  return from <= to and vim.list_slice(lines, from, to) or nil, false
end

return M
