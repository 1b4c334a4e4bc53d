-- Neovim's completion menu, with nothing chosen in it. The user's 'completeopt' holds for every other completion.
local M = {}

---@type table<integer, string> each buffer's own value, while its menu is open
local own = {}
local opening = false

---@param start integer the column from which an item replaces the text
---@param items table[] none closes the menu
function M.show(start, items)
  local buf = vim.api.nvim_get_current_buf()
  if not own[buf] then
    own[buf] = vim.api.nvim_get_option_value("completeopt", { scope = "local" })
    local group = vim.api.nvim_create_augroup("pivi.popup." .. buf, {})
    -- <C-c> interrupts the first of these.
    vim.api.nvim_create_autocmd({ "CompleteDone", "InsertEnter" }, {
      group = group,
      buffer = buf,
      callback = function()
        -- A new menu first ends the last.
        if not opening then
          vim.bo[buf].completeopt = own[buf]
          own[buf] = nil
          vim.api.nvim_del_augroup_by_id(group)
        end
      end,
    })
  end
  vim.bo[buf].completeopt = "menuone,noselect"
  opening = true
  vim.fn.complete(start, items)
  opening = false
end

---Closes the menu, if it is one of pivi's. The text stays as it is.
function M.close()
  if vim.fn.pumvisible() == 1 and vim.fn.complete_info({ "mode" }).mode == "eval" then
    M.show(vim.fn.col("."), {})
  end
end

---For a draft that is being sent. Until the next key Neovim would count as completing, and no question could open.
function M.finish()
  if vim.api.nvim_get_mode().mode == "ic" then
    M.close()
    vim.api.nvim_feedkeys(vim.keycode("<C-x><C-z>"), "in", false)
  end
end

return M
