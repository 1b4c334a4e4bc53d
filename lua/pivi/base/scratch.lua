-- Buffers and windows of pivi's own.
local scheduler = require("pivi.base.scheduler")

local M = {}

local SCHEME = "pivi://"

---Gives a buffer its name, or one like it if another buffer has that.
---@param buf integer
---@param name string
local function give_name(buf, name)
  local taken = {}
  for _, other in ipairs(vim.api.nvim_list_bufs()) do
    taken[vim.api.nvim_buf_get_name(other)] = other ~= buf and vim.api.nvim_buf_is_loaded(other)
  end
  local free = SCHEME .. name
  local count = 1
  while taken[free] do
    count = count + 1
    free = ("%s%s.%d"):format(SCHEME, name, count)
  end
  vim.api.nvim_buf_set_name(buf, free)
end

---@param suffix string
local function rename_all(suffix)
  for _, buf in ipairs(vim.api.nvim_list_bufs()) do
    if vim.b[buf].pivi_name then
      give_name(buf, vim.b[buf].pivi_name .. suffix)
    end
  end
end

---Wipes out the empty buffers that an editor session or a renaming left under pivi's names.
local function delete_empty_duplicates()
  for _, buf in ipairs(vim.api.nvim_list_bufs()) do
    local duplicate = vim.startswith(vim.api.nvim_buf_get_name(buf), SCHEME) and not vim.b[buf].pivi_name
    if duplicate and vim.api.nvim_buf_get_offset(buf, vim.api.nvim_buf_line_count(buf)) <= 1 then
      M.delete(buf)
    end
  end
end

-- An editor session names a new buffer for each of pivi's windows, and stops at E95 if that name is in use.
local out_of_the_way = false
vim.api.nvim_create_autocmd("BufFilePre", {
  group = vim.api.nvim_create_augroup("pivi.scratch", {}),
  callback = function()
    if vim.g.SessionLoad and not out_of_the_way then
      out_of_the_way = true
      delete_empty_duplicates()
      rename_all(".aside")
      scheduler.outside(function()
        out_of_the_way = false
        delete_empty_duplicates()
        rename_all("")
        delete_empty_duplicates()
      end)
    end
  end,
})

---An unlisted buffer with no file.
---@param name? string
---@return integer buf
function M.buffer(name)
  local buf = vim.api.nvim_create_buf(false, true)
  if name then
    vim.b[buf].pivi_name = name
    give_name(buf, name)
  end
  return buf
end

---Sets options for this buffer in this window alone, so that no other buffer inherits them.
---@param win integer
---@param options table<string, any>
function M.set_window_options(win, options)
  for name, value in pairs(options) do
    vim.api.nvim_set_option_value(name, value, { win = win, scope = "local" })
  end
end

---Sets a buffer's options when it is first shown, and its filetype last, so that the user's settings win.
---@param win integer
---@param filetype string
---@param options table<string, any> for the window; Neovim remembers them with the buffer
function M.set_up_window(win, filetype, options)
  local buf = vim.api.nvim_win_get_buf(win)
  if not vim.b[buf].pivi_set_up then
    vim.b[buf].pivi_set_up = true
    M.set_window_options(win, options)
    vim.api.nvim_win_call(win, function()
      vim.bo[buf].filetype = filetype
    end)
  end
end

---@param buf integer
---@param change fun()
function M.modify(buf, change)
  vim.bo[buf].modifiable = true
  change()
  vim.bo[buf].modifiable = false
end

---@param buf? integer
function M.delete(buf)
  if buf and vim.api.nvim_buf_is_valid(buf) then
    vim.api.nvim_buf_delete(buf, { force = true })
  end
end

return M
