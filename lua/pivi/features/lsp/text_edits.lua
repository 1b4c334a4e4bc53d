-- A server's edits, applied to a text. Neovim's own function would change the buffer, outside review and undo.
local text = require("pivi.base.text")

local M = {}

---@class pivi.Replacement
---@field row integer in the new text
---@field offset integer in that row
---@field old string
---@field new string

---@param content string
---@param edits lsp.TextEdit[]
---@param encoding "utf-8"|"utf-16"|"utf-32"
---@return {from: integer, to: integer, order: integer, new: string}[]? # in bytes, sorted; nil if one is past the end
local function spans_of(content, edits, encoding)
  local lines = text.lines(content)
  local starts = { 0 }
  local spans = {}
  for number, line in ipairs(lines) do
    starts[number + 1] = starts[number] + #line + 1
  end
  ---@param position lsp.Position
  ---@return integer
  local function byte_of(position)
    local line = lines[position.line + 1]
    return line and starts[position.line + 1] + vim.str_byteindex(line, encoding, position.character, false) or #content
  end
  for order, edit in ipairs(edits) do
    if edit.range.start.line > #lines then
      return nil
    end
    local new = edit.newText:gsub("\r\n?", "\n")
    spans[order] = { from = byte_of(edit.range.start), to = byte_of(edit.range["end"]), order = order, new = new }
  end
  table.sort(spans, function(a, b)
    return a.from < b.from or a.from == b.from and a.order < b.order
  end)
  return spans
end

---@param content string with LF line ends
---@param edits lsp.TextEdit[]
---@param encoding "utf-8"|"utf-16"|"utf-32"
---@return string? new nil if the edits overlap, or do not fit
---@return pivi.Replacement[]
function M.apply(content, edits, encoding)
  local spans = spans_of(content, edits, encoding)
  local pieces = {}
  local replacements = {}
  local done = 0
  local row = 0
  local offset = 0
  ---@param piece string
  local function add(piece)
    local last_break = piece:match("^.*()\n")
    pieces[#pieces + 1] = piece
    row = row + select(2, piece:gsub("\n", ""))
    offset = last_break and #piece - last_break or offset + #piece
  end
  for index, span in ipairs(spans or {}) do
    local before = assert(spans)[index - 1]
    -- A server may name the same place twice.
    if
      not (
        before
        and span.to > span.from
        and before.from == span.from
        and before.to == span.to
        and before.new == span.new
      )
    then
      if span.from < done or span.to < span.from then
        return nil, {}
      end
      add(content:sub(done + 1, span.from))
      replacements[#replacements + 1] =
        { row = row, offset = offset, old = content:sub(span.from + 1, span.to), new = span.new }
      add(span.new)
      done = span.to
    end
  end
  return spans and table.concat(pieces) .. content:sub(done + 1), replacements
end

return M
