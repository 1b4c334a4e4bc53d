-- Neovim's completion menu, with nothing chosen in it. The user's 'completeopt' holds for every other completion.
local M = {}

---@type table<integer, string> each buffer's own value, while its menu is open
local own = {}
local opening = false

---noice.nvim cuts each later list to the width of the one that opened the menu.
---@param rows table[]
local function widen(rows)
  local widest = 0
  for _, row in ipairs(rows) do
    widest = math.max(widest, vim.api.nvim_strwidth(row.abbr or row.word))
  end
  local note = rows[#rows].menu or ""
  rows[#rows].menu = note .. (" "):rep(vim.api.nvim_win_get_width(0) - 8 - widest - vim.api.nvim_strwidth(note))
end

---@param start integer the column from which an item replaces the text
---@param items pivi.MenuItem[] none closes the menu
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
  local rows = {}
  for position, item in ipairs(items) do
    local row = { word = item.word, abbr = item.abbr, kind = item.kind, menu = item.menu, equal = 1, dup = 1 }
    row.user_data = { pivi = position }
    rows[position] = row
  end
  if rows[1] and package.loaded.noice then
    widen(rows)
  end
  opening = true
  vim.fn.complete(start, rows)
  opening = false
end

---@param row table as in `v:completed_item`
---@return integer? # among the items that were shown
function M.position_of(row)
  return type(row.user_data) == "table" and row.user_data.pivi or nil
end

---@return integer? # the position of the item that the user has moved to, in any menu
function M.selected()
  local index = vim.fn.pumvisible() == 1 and vim.fn.complete_info({ "selected" }).selected or -1
  return index >= 0 and index + 1 or nil
end

---Closes the menu, if it is one of pivi's. The text stays as it is.
function M.close()
  if vim.fn.pumvisible() == 1 and vim.fn.complete_info({ "mode" }).mode == "eval" then
    M.show(vim.fn.col("."), {})
  end
end

---Until the next key Neovim would count as completing: no question could open, and the key might erase text.
function M.finish()
  if vim.api.nvim_get_mode().mode == "ic" then
    M.close()
    vim.api.nvim_feedkeys(vim.keycode("<C-x><C-z>"), "in", false)
  end
end

return M
