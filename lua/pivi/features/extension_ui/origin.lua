-- Where the user was when a question came, and is to be again after it.
local M = {}

---@class pivi.Origin
---@field private win integer
---@field private insert? [integer, integer] the cursor, if the user was typing
local Origin = {}
Origin.__index = Origin

---Leaves the present mode, ahead of any key that waits. The keys count as typed, since an error message drops others.
---@param keys string of Normal mode, to follow
function M.change_mode(keys)
  vim.api.nvim_feedkeys(vim.keycode("<C-\\><C-n>") .. keys, "int", false)
end

---@return pivi.Origin
function M.here()
  local insert = vim.fn.mode() == "i" and vim.api.nvim_win_get_cursor(0) or nil
  return setmetatable({ win = vim.api.nvim_get_current_win(), insert = insert }, Origin)
end

---@param win integer the question's, which is left if the user is in it
function Origin:return_from(win)
  if vim.api.nvim_get_current_win() == win and vim.api.nvim_win_is_valid(self.win) then
    vim.api.nvim_set_current_win(self.win)
  end
end

---Whoever was typing goes on typing, whatever mode the question leaves behind.
function Origin:resume_insert()
  local cursor = self.insert
  if cursor and vim.api.nvim_get_current_win() == self.win and vim.api.nvim_get_mode().mode == "n" then
    local line = vim.fn.getline(cursor[1])
    vim.fn.cursor(cursor[1], cursor[2] + 1)
    vim.cmd(cursor[2] >= #line and "startinsert!" or "startinsert")
  end
end

---The same from Terminal mode, which forgets `:startinsert` as it ends.
function Origin:leave_terminal_mode()
  local cursor = vim.api.nvim_get_current_win() == self.win and self.insert
  local resume = ""
  if cursor then
    vim.fn.cursor(cursor[1], cursor[2] + 1)
    resume = cursor[2] >= #vim.fn.getline(cursor[1]) and "A" or "i"
  end
  M.change_mode(resume)
end

return M
