-- Neovim moves the cursor with its line when a buffer changes, but not the other end of a live selection.
local M = {}

local namespace = vim.api.nvim_create_namespace("pivi.visual")

local SELECTING = "^[vV\22sS\19]"

---@param line integer
---@param column integer from 0
local function move_other_end(line, column)
  -- In Select mode a letter would replace the text, so CTRL-G goes to Visual mode and back.
  local view = vim.fn.winsaveview()
  local switch = vim.fn.mode():find("^[sS\19]") and "\7" or ""
  vim.cmd("normal! " .. switch .. "o")
  vim.fn.cursor(line, column + 1)
  vim.cmd("normal! o" .. switch)
  vim.fn.winrestview(view)
end

---@param buf integer
---@return fun() # to call after the change: it puts the user's selection back on its text
function M.hold(buf)
  if buf ~= vim.api.nvim_get_current_buf() or not vim.fn.mode():find(SELECTING) then
    return function() end
  end
  local _, line, column = unpack(vim.fn.getpos("v"))
  local mark = vim.api.nvim_buf_set_extmark(buf, namespace, line - 1, column - 1, { strict = false })
  return function()
    local row, offset = unpack(vim.api.nvim_buf_get_extmark_by_id(buf, namespace, mark, {}))
    vim.api.nvim_buf_del_extmark(buf, namespace, mark)
    if row and (row ~= line - 1 or offset ~= column - 1) and vim.fn.mode():find(SELECTING) then
      move_other_end(row + 1, offset)
    end
  end
end

return M
