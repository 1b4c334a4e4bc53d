-- What the editor itself writes while a call is watched, so that it can be taken out of that call's changes.
local buffers = require("pivi.workspace.buffers")
local clock = require("pivi.base.clock")
local disk = require("pivi.workspace.disk")
local formats = require("pivi.workspace.file_format")
local paths = require("pivi.base.paths")
local states = require("pivi.workspace.file_state")

local M = {}

---@class pivi.Save: pivi.Step by the editor; a read is one that changes nothing
---@field at number

---@class pivi.Saves
---@field by_path table<string, pivi.Save[]> oldest first
---@field package ticks? table<integer, integer> of each buffer, when its text was last known to be accounted for

---@type table<pivi.Saves, true>
local followed = {}

---@type table<string, {state?: pivi.FileState}> what each file that is being written was before
local under_way = {}

---@type table<string, true>
local backups = {}

---Whose reads and writes are noted just now.
---@type fun(buf: integer): boolean
local is_noted = function(_)
  return true
end

---@return table<integer, integer>
local function ticks()
  local all = {}
  for _, buf in ipairs(buffers.all()) do
    all[buf] = vim.api.nvim_buf_get_changedtick(buf)
  end
  return all
end

---Safe in a fast callback.
---@return pivi.Saves
function M.follow()
  local saves = { by_path = {} }
  followed[saves] = true
  vim.schedule(function()
    saves.ticks = ticks()
  end)
  return saves
end

---@param saves pivi.Saves
function M.unfollow(saves)
  followed[saves] = nil
end

---@param path string with no link in it, just written
---@param before? pivi.FileState
function M.note(path, before)
  local save = next(followed) and { from = before, to = states.read(path), at = clock.now() }
  for saves in pairs(followed) do
    saves.by_path[path] = saves.by_path[path] or {}
    table.insert(saves.by_path[path], save)
  end
end

---Says that what a file holds now is accounted for, though its write has not ended.
---@param path string
---@param state? pivi.FileState
function M.account_for(path, state)
  under_way[path] = under_way[path] and { state = state }
end

---@param path string
---@return boolean
function M.is_backup(path)
  return backups[path] == true
end

---Runs code of Pi's or pivi's, whose writes are not the user's.
---@param still_noted fun(buf: integer): boolean
---@param action function
---@return any, any, any # its results
function M.not_by_user(still_noted, action)
  local outer = is_noted
  local before = next(followed) and ticks() or {}
  is_noted = still_noted
  local ok, first, second, third = xpcall(action, debug.traceback)
  is_noted = outer
  for buf, tick in pairs(next(followed) and ticks() or {}) do
    for saves in pairs(tick ~= before[buf] and followed or {}) do
      (saves.ticks or {})[buf] = tick
    end
  end
  assert(ok, first)
  return first, second, third
end

---A save under `:noautocmd`, or from an autocommand that is not nested, has no event. Many autosaves are so.
---@param saves pivi.Saves
---@param buf integer
---@param step pivi.Step that ends with its file as it is now
---@return pivi.FileState? # what the call's part of that step starts from
function M.after_silent_save(saves, buf, step)
  if not saves.ticks or saves.ticks[buf] == vim.api.nvim_buf_get_changedtick(buf) then
    return step.from
  elseif vim.bo[buf].modified then
    -- Neovim knows whether it wrote the file itself.
    if step.to and not disk.refresh(buf) then
      return step.to
    end
    return step.from
  end
  local content = buffers.text(buf)
  local known = step.from and states.decode(step.from.bytes, formats.of(buf).fileencoding)
  if content == (known and known.text or "") or step.from and not known then
    return step.from
  end
  local saved = states.of_content(vim.api.nvim_buf_get_name(buf), { text = content, format = formats.of(buf) })
  saved.mode = (step.from or saved).mode
  return saved
end

---@param event vim.api.keyset.create_autocmd.callback_args
local function before_write(event)
  local path = vim.startswith(event.match, "/") and paths.real(event.match)
  if not path then
    return
  end
  backups[path .. vim.o.backupext] = true
  if not (next(followed) and is_noted(event.buf)) then
    return
  end
  under_way[path] = { state = states.read(path) }
  -- Made now, it comes after the user's own hooks, which may format the file.
  vim.api.nvim_create_autocmd((event.event:gsub("Pre$", "Post")), {
    group = vim.api.nvim_create_augroup(("pivi.saves.%d"):format(event.buf), {}),
    buffer = event.match == vim.api.nvim_buf_get_name(event.buf) and event.buf or nil,
    once = true,
    callback = function()
      M.note(path, (under_way[path] or {}).state)
      under_way[path] = nil
    end,
  })
end

---@param event vim.api.keyset.create_autocmd.callback_args
local function after_read(event)
  if next(followed) and is_noted(event.buf) and vim.startswith(event.match, "/") then
    local path = paths.real(event.match)
    M.note(path, (states.read(path)))
  end
end

---@param group integer
function M.watch(group)
  vim.api.nvim_create_autocmd(
    { "BufWritePre", "FileWritePre", "FileAppendPre" },
    { group = group, callback = before_write }
  )
  vim.api.nvim_create_autocmd("BufReadPost", { group = group, callback = after_read })
end

return M
