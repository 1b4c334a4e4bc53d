-- The place at which the user is typing.
local M = {}

---@class pivi.Spot
---@field buf integer
---@field row integer from 1
---@field before string its line up to the cursor
---@field after string the rest of the line

---@return pivi.Spot
function M.here()
  local line = vim.api.nvim_get_current_line()
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  return { buf = vim.api.nvim_get_current_buf(), row = row, before = line:sub(1, column), after = line:sub(column + 1) }
end

---@param spot pivi.Spot
---@return boolean # whether the user is still there, in Insert mode
function M.is_here(spot)
  return vim.fn.mode() == "i" and vim.deep_equal(spot, M.here())
end

---@param earlier pivi.Spot
---@param later pivi.Spot
---@return boolean # whether only the text before the cursor has changed
function M.continues(earlier, later)
  return earlier.buf == later.buf and earlier.row == later.row and earlier.after == later.after
end

---Replaces text around the cursor.
---@param start integer the first column that goes
---@param covered integer the bytes after the cursor that go
---@param word string
---@param back integer the bytes of the word that the cursor stays in front of
function M.replace(start, covered, word, back)
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  vim.api.nvim_buf_set_text(0, row - 1, start - 1, row - 1, column + covered, { word })
  vim.api.nvim_win_set_cursor(0, { row, start - 1 + #word - back })
end

return M
