-- What the editor itself writes while a call is watched, so that it can be taken out of that call's changes.
local buffers = require("pivi.workspace.buffers")
local clock = require("pivi.base.clock")
local paths = require("pivi.base.paths")
local silent_saves = require("pivi.workspace.capture.silent_saves")
local states = require("pivi.workspace.file_state")

local M = {}

---@class pivi.Save: pivi.Step by the editor; a read is one that changes nothing
---@field at number
---@field is_silent? true it was noticed only afterwards, so it has no `from`

---@class pivi.Saves
---@field by_path table<string, pivi.Save[]> oldest first
---@field package counts? pivi.SaveCounts once the editor has had its turn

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

---@param saves pivi.Saves
---@param path string
---@param save pivi.Save
local function add(saves, path, save)
  saves.by_path[path] = saves.by_path[path] or {}
  table.insert(saves.by_path[path], save)
end

---@param saves pivi.Saves
---@param buf integer
local function catch_silent_save(saves, buf)
  local path, state = silent_saves.since(saves.counts, buf)
  if path then
    add(saves, path, { to = state, at = clock.now(), is_silent = true })
  end
end

---@param list integer[] buffers
local function catch_silent_saves(list)
  for saves in pairs(followed) do
    for _, buf in ipairs(list) do
      catch_silent_save(saves, buf)
    end
  end
end

---@param list integer[] buffers whose saves so far are accounted for
local function recount(list)
  for saves in pairs(followed) do
    saves.counts = saves.counts and silent_saves.count(list, saves.counts)
  end
end

---Safe in a fast callback.
---@return pivi.Saves
function M.follow()
  local saves = { by_path = {} }
  followed[saves] = true
  vim.schedule(function()
    saves.counts = silent_saves.count(buffers.all(), {})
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
    add(saves, path, save --[[@as pivi.Save]])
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
  catch_silent_saves(buffers.all())
  is_noted = still_noted
  local ok, first, second, third = xpcall(action, debug.traceback)
  is_noted = outer
  catch_silent_saves(vim.tbl_filter(still_noted, buffers.all()))
  recount(buffers.all())
  assert(ok, first)
  return first, second, third
end

---@param save pivi.Save
---@param before? pivi.FileState
---@return pivi.FileState? # what the file was after it; a save changes no mode
function M.state_after(save, before)
  local keeps_mode = save.is_silent and save.to and before
  return keeps_mode and vim.tbl_extend("force", save.to, { mode = keeps_mode.mode }) or save.to
end

---A look does not wait for the editor, so it can come between a silent save and its notice.
---@param saves pivi.Saves
---@param buf? integer
---@param step pivi.WatchedStep that ends with the file as the last look found it
---@return pivi.FileState? # what the call's part of that step starts from
function M.start_of(saves, buf, step)
  if buf then
    catch_silent_save(saves, buf)
  end
  local unseen = (saves.by_path[step.path] or {})[1]
  return unseen and unseen.is_silent and M.state_after(unseen, step.from) or step.from
end

---@param event vim.api.keyset.create_autocmd.callback_args
local function before_write(event)
  local path = vim.startswith(event.match, "/") and paths.real(event.match)
  local is_followed = path and next(followed) and is_noted(event.buf)
  if is_followed then
    catch_silent_saves({ event.buf })
  end
  silent_saves.forget(event.buf)
  if not path then
    return
  end
  backups[path .. vim.o.backupext] = true
  if not is_followed then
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
      silent_saves.forget(event.buf)
      recount({ event.buf })
    end,
  })
end

---@param event vim.api.keyset.create_autocmd.callback_args
local function after_read(event)
  silent_saves.forget(event.buf)
  if next(followed) and is_noted(event.buf) and vim.startswith(event.match, "/") then
    local path = paths.real(event.match)
    M.note(path, (states.read(path)))
    -- An undo file brings a count of its own.
    recount({ event.buf })
  end
end

---@param event vim.api.keyset.create_autocmd.callback_args
local function before_unload(event)
  catch_silent_saves({ is_noted(event.buf) and event.buf or nil })
  silent_saves.forget(event.buf)
end

---A buffer with unsaved text was not saved just now, so typing costs nothing here.
local function when_idle()
  catch_silent_saves(next(followed) and vim.tbl_filter(function(buf)
    return not (vim.bo[buf].modified or under_way[vim.api.nvim_buf_get_name(buf)]) and is_noted(buf)
  end, buffers.all()) or {})
end

---@param group integer
function M.watch(group)
  for callback, events in pairs({
    [before_write] = { "BufWritePre", "FileWritePre", "FileAppendPre" },
    [after_read] = "BufReadPost",
    [before_unload] = "BufUnload",
    [when_idle] = "SafeState",
  }) do
    vim.api.nvim_create_autocmd(events, { group = group, callback = callback })
  end
end

return M
