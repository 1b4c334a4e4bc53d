-- Some lines of one entry, to be decorated. Lines count from 1 within the canvas, columns are bytes from 0.
local M = {}

M.namespace = vim.api.nvim_create_namespace("pivi.paint")

---@class pivi.Canvas
---@field buf integer
---@field row integer the buffer row of line 1
---@field count integer how many lines there are to read
---@field from integer the first line to decorate
---@field to integer the last
---@field width integer the cells that a line has in the window
---@field win? integer a window that wraps lines as all do that show the buffer now
---@field covers? table<integer, pivi.Cover> by the buffer's line, what was done with those that are to be covered
---@field memory table kept between paintings of the same entry
---@field put_off? fun(prepare: fun()) has that done after this frame, and the entry painted again
local Canvas = {}
Canvas.__index = Canvas

---@param fields table every field of a canvas
---@return pivi.Canvas
function M.new(fields)
  return setmetatable(fields, Canvas)
end

---@param first integer
---@param last integer
---@return pivi.Canvas? # those lines alone; nil if none of them is to be decorated
function Canvas:part(first, last)
  local from = math.max(self.from, first) - first + 1
  local to = math.min(self.to, last) - first + 1
  if from <= to then
    return M.new(
      vim.tbl_extend("force", self, { row = self.row + first - 1, count = last - first + 1, from = from, to = to })
    )
  end
end

---@param first integer
---@param last integer
---@return string[]
function Canvas:lines(first, last)
  return vim.api.nvim_buf_get_lines(self.buf, self.row + first - 1, self.row + last, true)
end

---@return fun(): integer?, string
function Canvas:each_line()
  local lines = self:lines(self.from, self.to)
  local position = 0
  return function()
    position = position + 1
    return lines[position] and self.from + position - 1, lines[position]
  end
end

---@param line integer
---@param column integer
---@param options vim.api.keyset.set_extmark
function Canvas:mark(line, column, options)
  if line >= self.from and line <= self.to then
    options.strict = false
    vim.api.nvim_buf_set_extmark(self.buf, M.namespace, self.row + line - 1, column, options)
  end
end

---@param line integer
---@param start integer
---@param stop integer
---@param group string|integer
---@param priority? integer
function Canvas:highlight(line, start, stop, group, priority)
  self:mark(line, start, { end_col = stop, hl_group = group, priority = priority or 100 })
end

---@param line integer
---@param start integer
---@param stop integer
---@param stand_in? string one character
---@param group? string its colour
function Canvas:conceal(line, start, stop, stand_in, group)
  self:mark(line, start, { end_col = stop, conceal = stand_in or "", hl_group = group })
end

---Shows text that is not in the buffer, and moves the rest of the line aside for it.
---@param line integer
---@param column integer
---@param words string
---@param group? string
function Canvas:insert(line, column, words, group)
  if words ~= "" then
    self:mark(line, column, { virt_text = { { words, group } }, virt_text_pos = "inline" })
  end
end

---Colours a line from edge to edge, under every other highlight.
---@param line integer
---@param group string
function Canvas:fill(line, group)
  self:mark(line, 0, { end_row = self.row + line, end_col = 0, hl_group = group, hl_eol = true, priority = 10 })
end

return M
