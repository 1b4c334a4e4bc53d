-- Where the user was when a question came, and is to be again after it.
local notify = require("pivi.base.notify")

local M = {}

---@class pivi.Origin
---@field private win integer
---@field private insert? [integer, integer] the cursor, if the user was typing
local Origin = {}
Origin.__index = Origin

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
  local mode = vim.api.nvim_get_mode().mode
  if cursor and vim.api.nvim_get_current_win() == self.win and (mode == "n" or mode == "t") then
    local at_end = cursor[2] >= #vim.fn.getline(cursor[1])
    vim.fn.cursor(cursor[1], cursor[2] + 1)
    if mode == "t" then
      notify.keep_latest()
      -- Neovim forgets `:startinsert` as it leaves Terminal mode.
      vim.api.nvim_feedkeys(vim.keycode("<C-\\><C-n>") .. (at_end and "A" or "i"), "in", false)
    else
      vim.cmd(at_end and "startinsert!" or "startinsert")
    end
  end
end

return M
