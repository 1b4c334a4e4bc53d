-- Keeps Insert-mode completion from harming text that changes under it.
local M = {}

---@return [integer, string]? # the line on which a word is being completed
local function place()
  if vim.api.nvim_get_mode().mode:find("^[iR]v?c") then
    return { vim.fn.line("."), vim.api.nvim_get_current_line() }
  end
end

---Neovim remembers a completion's start by line and column. If that text moves, the next key deletes other text.
---@return fun() # ends the completion if its line has moved or changed since; what is typed stays
function M.watch()
  local before = place()
  return function()
    local after = before and place()
    if after and not vim.deep_equal(before, after) then
      vim.fn.complete(vim.fn.col("."), {})
    end
  end
end

return M
