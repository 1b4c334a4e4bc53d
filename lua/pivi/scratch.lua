-- Buffers and windows of pivi's own.
local M = {}

---An unlisted buffer with no file. It gets `name`, or a name like it when a restored editor session took that one.
---@param name? string
---@return integer buf
function M.buffer(name)
  local buf = vim.api.nvim_create_buf(false, true)
  if name and not pcall(vim.api.nvim_buf_set_name, buf, "pivi://" .. name) then
    vim.api.nvim_buf_set_name(buf, ("pivi://%s.%d"):format(name, buf))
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
function M.dress(win, filetype, options)
  local buf = vim.api.nvim_win_get_buf(win)
  if not vim.b[buf].pivi_dressed then
    vim.b[buf].pivi_dressed = true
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
