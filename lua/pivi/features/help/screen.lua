-- The text that a window shows, read no further than it is shown.
local text = require("pivi.base.text")

local M = {}

local MAX_LINE_BYTES = 2000

---@param number integer
---@param left integer the first screen cell of the line that shows, from 1
---@param cells integer how many show
---@return string
local function part_of(number, left, cells)
  local length = vim.fn.col({ number, "$" }) - 1
  local from = vim.fn.virtcol2col(0, number, left)
  -- Past the end of a line, virtcol2col() gives its last character.
  if length == 0 or (left > 1 and vim.fn.virtcol({ number, from }) < left) then
    return length == 0 and "" or "…"
  end
  local last = vim.fn.virtcol2col(0, number, left + cells - 1)
  local stop = math.min(last, from + MAX_LINE_BYTES) + 32
  local piece = vim.api.nvim_buf_get_text(0, number - 1, from - 1, number - 1, math.min(stop, length), {})[1]
  local last_character = piece:match("^.[\128-\191]*", last - from + 1) or ""
  piece = text.head(piece, math.min(last - from + #last_character, MAX_LINE_BYTES))
  return (from > 1 and "…" or "") .. piece .. (from - 1 + #piece < length and "…" or "")
end

---@return string[] # the current window's lines, numbered
local function current_lines()
  local view = vim.fn.winsaveview()
  local info = vim.fn.getwininfo(vim.api.nvim_get_current_win())[1]
  local width = math.max(info.width - info.textoff, 1)
  local rows = info.height - view.topfill
  local lines = {}
  local number = vim.fn.line("w0")
  while rows > 0 and number <= vim.fn.line("$") do
    local fold_end = vim.fn.foldclosedend(number)
    if fold_end ~= -1 then
      lines[#lines + 1] = ("%d-%d: a closed fold"):format(number, fold_end)
      rows = rows - 1
      number = fold_end
    else
      local skipped = not vim.wo.wrap and view.leftcol or #lines == 0 and view.skipcol or 0
      local range = { start_row = number - 1, end_row = number - 1, end_vcol = skipped + width * rows }
      local extent = vim.api.nvim_win_text_height(0, range)
      -- Virtual lines above the first line are in `topfill`.
      rows = rows - (#lines > 0 and extent.fill or 0)
      if rows > 0 then
        lines[#lines + 1] = ("%d| %s"):format(
          number,
          part_of(number, skipped + 1, vim.wo.wrap and width * rows or width)
        )
      end
      rows = rows - (extent.all - extent.fill) + (vim.wo.wrap and math.floor(skipped / width) or 0)
    end
    number = number + 1
  end
  return lines
end

---@param win integer
---@return string[]
function M.lines(win)
  return vim.api.nvim_win_call(win, current_lines)
end

return M
