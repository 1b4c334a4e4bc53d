-- Shows a place without taking the user's focus.
local M = {}

---@param win integer
---@param buf integer
---@return boolean # whether the window can switch to the buffer with nothing lost and nothing asked
function M.can_show(win, buf)
  local old = vim.api.nvim_win_get_buf(win)
  return old == buf or (not vim.wo[win].winfixbuf and (vim.o.hidden or not vim.bo[old].modified))
end

---@param win integer
---@param buf integer
---@param line integer
---@param column? integer
---@return integer line the one that it went to
function M.show(win, buf, line, column)
  line = math.max(math.min(line, vim.api.nvim_buf_line_count(buf)), 1)
  if vim.api.nvim_win_get_buf(win) ~= buf then
    vim.api.nvim_win_set_buf(win, buf)
  end
  vim.api.nvim_win_call(win, function()
    local topline = math.max(line - math.floor(vim.fn.winheight(win) / 3), 1)
    vim.fn.winrestview({ lnum = line, col = 0, topline = topline })
    vim.fn.cursor(line, math.min(column or 1, vim.v.maxcol))
    if vim.fn.foldclosed(line) ~= -1 then
      vim.cmd(line .. "foldopen!")
    end
  end)
  return line
end

---@generic T
---@param open fun(): T opens a window
---@return T? # nil if the editor is too small for it
function M.if_room(open)
  local opened, result = pcall(open)
  if not opened and not tostring(result):find("E36:", 1, true) then
    error(result, 0)
  end
  return opened and result or nil
end

return M
