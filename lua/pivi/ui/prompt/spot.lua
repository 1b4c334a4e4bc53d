-- The place at which the user is typing.
local M = {}

---@class pivi.TypingSpot
---@field buf integer
---@field row integer from 1
---@field before string its line up to the cursor
---@field after string the rest of the line

---@return pivi.TypingSpot
function M.here()
  local line = vim.api.nvim_get_current_line()
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  return { buf = vim.api.nvim_get_current_buf(), row = row, before = line:sub(1, column), after = line:sub(column + 1) }
end

---@param spot pivi.TypingSpot
---@return boolean # whether the user is still there, in Insert mode
function M.is_here(spot)
  return vim.fn.mode() == "i" and vim.deep_equal(spot, M.here())
end

---@param earlier pivi.TypingSpot
---@param later pivi.TypingSpot
---@return boolean # whether only the text before the cursor has changed
function M.continues(earlier, later)
  return earlier.buf == later.buf and earlier.row == later.row and earlier.after == later.after
end

---@param buf integer
---@param name string of the autocommands' group
---@param callback fun() called when the user stops typing in that buffer
---@return fun() stop deletes the group
function M.on_leaving(buf, name, callback)
  local group = vim.api.nvim_create_augroup(name, {})
  -- <C-c> skips InsertLeave, and may interrupt ModeChanged.
  vim.api.nvim_create_autocmd({ "ModeChanged", "InsertEnter", "BufLeave", "BufUnload" }, {
    group = group,
    buffer = buf,
    callback = function(event)
      if event.event ~= "ModeChanged" or vim.fn.mode() ~= "i" then
        callback()
      end
    end,
  })
  return function()
    vim.api.nvim_del_augroup_by_id(group)
  end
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
