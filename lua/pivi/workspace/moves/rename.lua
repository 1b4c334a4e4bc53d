-- Gives a buffer the name that its file has been moved to, with its windows, marks, undo and unsaved text.
local buffers = require("pivi.workspace.buffers")
local disk = require("pivi.workspace.disk")
local formats = require("pivi.workspace.file_format")
local merge = require("pivi.workspace.checkpoints.merge")
local patch = require("pivi.workspace.patch")
local save = require("pivi.workspace.save")
local scratch = require("pivi.base.scratch")
local states = require("pivi.workspace.file_state")
local swap = require("pivi.workspace.swap")
local visual = require("pivi.workspace.visual")

local M = {}

local TOUCH_SECONDS = 0.002

---@param path string
---@return integer? # loaded or not
function M.buffer_named(path)
  return vim.iter(vim.api.nvim_list_bufs()):find(function(buf)
    return vim.api.nvim_buf_get_name(buf) == path
  end)
end

---@param other integer with nothing unsaved
---@param buf integer takes its windows
local function replace(other, buf)
  for _, win in ipairs(vim.fn.win_findbuf(other)) do
    scratch.put(win, buf)
  end
  if vim.api.nvim_buf_is_valid(other) then
    vim.bo[buf].buflisted = vim.bo[buf].buflisted or vim.bo[other].buflisted
    vim.api.nvim_buf_delete(other, { force = true })
  end
end

---@param buf integer
---@param path string
local function set_name(buf, path)
  local old = vim.api.nvim_buf_get_name(buf)
  -- Neovim shows a name as it was given, and takes one that starts with `~` for absolute.
  local short = vim.fn.fnamemodify(path, ":.")
  -- In a variable, no character of it means anything to the command.
  vim.b[buf].pivi_path = vim.startswith(short, "~") and path or short
  swap.run_unasked(("silent keepalt call nvim_buf_set_name(%d, getbufvar(%d, 'pivi_path'))"):format(buf, buf))
  vim.b[buf].pivi_path = nil
  -- Neovim keeps the old name in a new buffer.
  local left = M.buffer_named(old)
  if left and left ~= buf then
    vim.api.nvim_buf_delete(left, { force = true })
  end
end

---@param buf integer
---@return fun() restore
local function hold_views(buf)
  local views = {}
  for _, win in ipairs(vim.fn.win_findbuf(buf)) do
    views[win] = vim.api.nvim_win_call(win, vim.fn.winsaveview)
  end
  return function()
    for win, view in pairs(views) do
      vim.api.nvim_win_call(win, function()
        vim.fn.winrestview(view)
      end)
    end
  end
end

---Only a read makes Neovim take the file for the buffer's own, so that `:write` needs no `!`. The read is then undone.
local function read_anew()
  local buf = vim.api.nvim_get_current_buf()
  local old = buffers.text(buf)
  local was = { modified = vim.bo.modified, endofline = vim.bo.endofline, format = formats.of(buf) }
  local modifiable = vim.bo.modifiable
  local readonly = vim.bo.readonly
  local step = vim.fn.undotree().seq_last
  local most = vim.o.undoreload
  vim.o.undoreload = -1
  swap.run_unasked("silent keepalt keepjumps edit!")
  vim.o.undoreload = most
  if not was.modified and buffers.text(buf) ~= old then
    vim.bo.readonly = vim.bo.readonly or readonly
    return
  end
  vim.bo.modifiable = true
  if vim.fn.undotree().seq_last > step then
    swap.run_unasked("silent lockmarks keepjumps undo!")
  end
  if was.modified then
    formats.give(buf, was.format)
    vim.bo.endofline = was.endofline
  end
  -- 'undolevels' may have kept nothing.
  local current = buffers.text(buf)
  if current ~= old then
    patch.apply(buf, current, old, patch.hunks(current, old))
  end
  vim.bo.modified = was.modified
  vim.bo.modifiable = modifiable
  vim.bo.readonly = vim.bo.readonly or readonly
end

---@param buf integer with unsaved text
---@param base pivi.FileState|boolean
---@return boolean # whether it has all that its file has
local function take_in_changes(buf, base)
  if type(base) == "boolean" then
    return base
  end
  local now = states.read(vim.api.nvim_buf_get_name(buf))
  if states.same_bytes(base, now) then
    return true
  end
  local name = formats.of(buf).fileencoding
  local old = states.decode(base.bytes, name)
  local new = now and states.decode(now.bytes, name)
  local own = buffers.text(buf)
  local merged = old and new and vim.bo[buf].modifiable and merge.apply(old.text, new.text, own)
  if merged then
    save.change(buf, own, merged)
  end
  return type(merged) == "string"
end

---Neovim has just read the file, and asks before a save only if its time has changed since.
---@param buf integer
---@param path string
local function ask_before_saving(buf, path)
  local stat = vim.uv.fs_stat(path)
  if stat then
    vim.uv.fs_utime(path, stat.atime.sec, stat.mtime.sec + stat.mtime.nsec / 1e9 + TOUCH_SECONDS)
    disk.refresh(buf)
  end
end

---@param buf integer that is loaded
---@param path string
local function move_loaded(buf, path)
  local restore_views = hold_views(buf)
  local reselect = visual.hold(buf)
  local filetype = vim.bo[buf].filetype
  local is_same_type = vim.filetype.match({ buf = buf }) == vim.filetype.match({ buf = buf, filename = path })
  -- A server must hear the old name closed. Those of the new one attach as it is read.
  for _, client in ipairs(package.loaded["vim.lsp"] and vim.lsp.get_clients({ bufnr = buf }) or {}) do
    vim.lsp.buf_detach_client(buf, client.id)
  end
  set_name(buf, path)
  vim.api.nvim_buf_call(buf, function()
    swap.run_unasked(is_same_type and "" or "setlocal filetype=")
    read_anew()
    if is_same_type and vim.bo.filetype ~= filetype then
      pcall(vim.api.nvim_set_option_value, "filetype", filetype, { buf = buf })
    end
  end)
  restore_views()
  reselect()
end

---@param buf integer
---@param path string that no buffer with unsaved text has
---@param base pivi.FileState|boolean the file as the buffer knew it, or else whether it is still the same
---@return boolean # false if it has unsaved text, and lacks a change to the file
function M.run(buf, path, base)
  local other = M.buffer_named(path)
  if other then
    replace(other, buf)
  end
  if not vim.api.nvim_buf_is_loaded(buf) then
    set_name(buf, path)
    -- As in `read_anew`, but no plugin need know.
    vim.api.nvim_buf_call(buf, function()
      swap.run_unasked("silent noautocmd keepalt keepjumps edit!")
    end)
    swap.run_unasked("silent noautocmd bunload " .. buf)
    return true
  end
  move_loaded(buf, path)
  local is_in_step = not vim.bo[buf].modified or take_in_changes(buf, base)
  vim.b[buf].pivi_behind = not is_in_step or nil
  if not is_in_step then
    ask_before_saving(buf, path)
  end
  return is_in_step
end

return M
