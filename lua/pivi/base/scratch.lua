-- Buffers and windows of pivi's own.
local M = {}

local SCHEME = "pivi://"

-- The window options for text that is no file.
M.PLAIN = {
  number = false,
  relativenumber = false,
  signcolumn = "no",
  foldcolumn = "0",
  colorcolumn = "",
  list = false,
  spell = false,
}

-- A new window takes these from the one that it was split from.
local UNBOUND = { scrollbind = false, cursorbind = false, diff = false }
local OF_THE_LAYOUT = { scroll = true, winfixheight = true, winfixwidth = true, previewwindow = true }

---@param buf integer
---@return boolean
function M.is_own(buf)
  return vim.startswith(vim.api.nvim_buf_get_name(buf), SCHEME)
end

---Gives a buffer its name, or one like it if another buffer has that.
---@param buf integer
---@param name string
function M.give_name(buf, name)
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

---An unlisted buffer with no file.
---@param name? string
---@return integer buf
function M.buffer(name)
  local buf = vim.api.nvim_create_buf(false, true)
  -- `nvim -M` and `-R` are meant for files.
  vim.bo[buf].modifiable = true
  vim.bo[buf].readonly = false
  if name then
    vim.b[buf].pivi_name = name
    M.give_name(buf, name)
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

---Shows a buffer in a window whatever its 'winfixbuf' says, and leaves that on.
---@param win integer
---@param buf integer
function M.put(win, buf)
  if vim.api.nvim_win_get_buf(win) ~= buf then
    local fixed = vim.wo[win].winfixbuf
    M.set_window_options(win, { winfixbuf = false })
    vim.api.nvim_win_set_buf(win, buf)
    M.set_window_options(win, { winfixbuf = fixed or nil })
  end
end

---Neovim hands a buffer's window options on only once it has left a window.
---@param from integer
---@param to integer
function M.copy_window_options(from, to)
  for name, info in pairs(vim.api.nvim_get_all_options_info()) do
    if info.scope == "win" and not OF_THE_LAYOUT[name] then
      local value = vim.api.nvim_get_option_value(name, { win = from, scope = "local" })
      if value ~= vim.api.nvim_get_option_value(name, { win = to, scope = "local" }) then
        M.set_window_options(to, { [name] = value })
      end
    end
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
    M.set_window_options(win, vim.tbl_extend("keep", options, UNBOUND))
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
