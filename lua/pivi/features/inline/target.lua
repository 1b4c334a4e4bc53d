-- The selected text of an inline edit: what the model is asked, and how its answer fits back in.
local buffers = require("pivi.workspace.buffers")
local fences = require("pivi.base.fences")
local hunks = require("pivi.workspace.hunks")
local selections = require("pivi.workspace.selection")
local text = require("pivi.base.text")

local M = {}

local CONTEXT_BYTES = 12000
local REQUEST = [[
Rewrite the selected text as the instruction says. Your answer is put in its place by a program.
Answer with one code block, fenced with %s, or with more backticks if it holds such a fence itself.
It holds only what replaces the selected text, indented as it is to stand.
Do not repeat what is before or after it. An empty block deletes it.%s

What is before it:
%s

What is after it:
%s

The selected text, from %s

The instruction: %s]]

---@class pivi.InlineTarget
---@field selection pivi.Selection
---@field old string the buffer's text
---@field place pivi.ReviewHunk the whole lines of the selection
---@field spans [integer, integer][] for each of them, the bytes before the selection and up to its end

---@param selection pivi.Selection in the current buffer
---@return pivi.InlineTarget? target
---@return string? problem
function M.of(selection)
  local buf = selection.buf
  local top = selection.first[2]
  local problem = not vim.bo[buf].modifiable and "is not modifiable" or buffers.too_large(buffers.size(buf))
  local old = problem and "" or buffers.text(buf)
  problem = problem or old:find("\0", 1, true) and "is binary" or nil
  if problem then
    return nil, "the buffer " .. problem
  end
  local spans = selection.spans
  local lines = vim.api.nvim_buf_get_lines(buf, top - 1, top - 1 + #spans, true)
  selection.lines = {}
  for number, line in ipairs(lines) do
    selection.lines[number] = line:sub(spans[number][1] + 1, spans[number][2])
  end
  return { selection = selection, old = old, place = hunks.new(top - 1, lines, lines), spans = spans }
end

---@param target pivi.InlineTarget
---@return string
function M.fence(target)
  return fences.around(table.concat(target.selection.lines, "\n")):match("^`+")
end

---@param target pivi.InlineTarget
---@param instruction string
---@param cwd string Pi's
---@return string? message
---@return string? problem
function M.request(target, instruction, cwd)
  local quote, problem = selections.quote(target.selection, cwd)
  if not quote then
    return nil, problem
  end
  local lines = hunks.lines(target.old)
  local place = target.place
  local spans = target.spans
  local before = vim.list_slice(lines, 1, place.start)
  local after = vim.list_slice(lines, place.start + #spans + 1)
  local rule = ""
  if target.selection.kind == "v" then
    table.insert(before, place.old[1]:sub(1, spans[1][1]))
    table.insert(after, 1, place.old[#spans]:sub(spans[#spans][2] + 1))
    rule = "\nIt may start and end in the middle of a line."
  elseif target.selection.kind ~= "V" then
    local whole = text.head(table.concat(place.old, "\n"), CONTEXT_BYTES)
    rule = ("\nIt is a block of columns: answer with exactly %s. It is cut from these lines:\n%s"):format(
      text.count(#spans, "line"),
      fences.around(whole)
    )
  end
  local above = fences.around(text.tail(table.concat(before, "\n"), CONTEXT_BYTES))
  local below = fences.around(text.head(table.concat(after, "\n"), CONTEXT_BYTES))
  return REQUEST:format(M.fence(target), rule, above, below, quote, instruction)
end

---@param target pivi.InlineTarget
---@param answer string[]
---@return string[] # the whole lines that take the place of the selection's
function M.fit(target, answer)
  local old = target.place.old
  local spans = target.spans
  local kind = target.selection.kind
  local lines = vim.list_slice(answer)
  if kind == "v" then
    lines[1] = old[1]:sub(1, spans[1][1]) .. (lines[1] or "")
    lines[#lines] = lines[#lines] .. old[#old]:sub(spans[#old][2] + 1)
  elseif kind ~= "V" then
    for number, line in ipairs(old) do
      lines[number] = line:sub(1, spans[number][1]) .. (answer[number] or "") .. line:sub(spans[number][2] + 1)
    end
  end
  return lines
end

return M
