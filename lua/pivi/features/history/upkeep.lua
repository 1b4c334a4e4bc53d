-- Clears up after earlier editors: a rewind that was cut off, and the records of sessions that have been deleted.
local apply_plan = require("pivi.workspace.apply_plan")
local journals = require("pivi.workspace.journal")
local locate = require("pivi.session.stored.locate")
local notify = require("pivi.base.notify")
local read = require("pivi.features.history.read")
local store = require("pivi.workspace.checkpoints.store")
local tasks = require("pivi.base.task")
local watchers = require("pivi.workspace.capture.watcher")

local M = {}

-- A Pi outlives its editor by three seconds at most, and could move until then.
local PI_ENDS_MS = 5000
local POLL_MS = 50

local is_recovering = false

---@param move pivi.JournalledMove
---@param task pivi.Task
---@return boolean
local function has_moved(move, task)
  for _ = 1, PI_ENDS_MS / POLL_MS do
    if not move.pid or vim.uv.kill(move.pid, 0) ~= 0 then
      break
    end
    task.sleep(POLL_MS)
  end
  return read.shows_move(read.stored_after(move.file, move.last, task), move.leaf) ~= nil
end

---@param journal pivi.Journal
---@param task pivi.Task
---@return nil
local function recover(journal, task)
  if journal:is_done() and (not journal.move or has_moved(journal.move, task)) then
    journal:close()
    return notify.brief("info", "a rewind was cut off at its end, and is complete")
  end
  local stuck = apply_plan.take_back(journal)
  if stuck[1] then
    notify.error("a rewind was cut off, and these files stay as it left them:\n" .. table.concat(stuck, "\n"))
  else
    notify.brief("warning", "a rewind was cut off, and is taken back")
  end
end

---@param ended? fun()
function M.recover_rewinds(ended)
  tasks.start({ label = "editor" }, "recover a rewind", function(task)
    -- A session that starts meanwhile must wait for the journals that this editor has in hand already.
    while is_recovering do
      task.sleep(POLL_MS)
    end
    is_recovering = true
    local abandoned, unreadable = journals.abandoned()
    for _, path in ipairs(unreadable) do
      notify.warn("a rewind was cut off, and its journal cannot be read: " .. path)
    end
    for _, journal in ipairs(abandoned) do
      recover(journal, task)
    end
  end, function()
    is_recovering = false
    if ended then
      ended()
    end
  end)
end

---@param root string of a session, to find Pi's folders by
function M.sweep_records(root)
  tasks.start({ label = "editor" }, "sweep the records", function(task)
    -- A killed editor's copy of the project holds all that its record does.
    watchers.sweep()
    store.sweep(function(owner)
      task.pause()
      local folder = vim.fs.dirname(owner.file)
      -- With the folder above its own gone too, its disk may only be absent.
      if vim.uv.fs_stat(owner.file) or not vim.uv.fs_stat(vim.fs.dirname(folder)) then
        return owner.file
      end
      return (locate.by_id(owner.id, root, folder))
    end)
  end)
end

return M
