-- Runs a call's own code inside the editor. What that writes is the call's, and so is what it leaves unsaved in a
-- buffer, which no look at the disk would find. The user's unsaved text stays the user's, even if the call saves it.
local buffers = require("pivi.workspace.buffers")
local change_record = require("pivi.workspace.checkpoints.change_record")
local clock = require("pivi.base.clock")
local contents = require("pivi.workspace.content")
local paths = require("pivi.base.paths")
local saves = require("pivi.workspace.capture.saves")
local states = require("pivi.workspace.file_state")

local M = {}

---@param workspace pivi.Workspace
---@param call string its id
---@return pivi.Watch?
local function watch_of(workspace, call)
  return workspace.watches[change_record.outermost(call)]
end

---Whatever changes while an edit waits for its review is someone else's doing.
---@param workspace pivi.Workspace
---@param call string its id
function M.await_review(workspace, call)
  local watch = workspace.watches[call]
  if watch and watch.is_edit then
    watch.since = watch.since or math.huge
  end
end

---@param buf integer
---@return boolean
local function is_plain_file(buf)
  return vim.startswith(vim.api.nvim_buf_get_name(buf), "/") and not buffers.too_large(buffers.size(buf))
end

---@param buf integer
---@param typed? string its unsaved text before
---@return pivi.WatchedStep?
local function step_in(buf, typed)
  if not (typed or vim.bo[buf].modified) or typed == buffers.text(buf) then
    return nil
  end
  local path = paths.real(vim.api.nvim_buf_get_name(buf))
  local stored = states.read(path)
  local content = contents.of(buf)
  -- A write by the same code came first.
  saves.note(path, stored)
  local from = typed and states.of_content(path, { text = typed, format = content.format }) or stored
  return { path = path, from = from, to = states.of_content(path, content), at = clock.now() }
end

---@param workspace pivi.Workspace
---@param call string its id
---@param action function
---@param own? integer a buffer whose change the caller records itself
---@return any, any, any # the action's results
function M.run(workspace, call, action, own)
  local watch = watch_of(workspace, call)
  local typed = {}
  for _, buf in ipairs(watch and buffers.all() or {}) do
    typed[buf] = buf ~= own and vim.bo[buf].modified and is_plain_file(buf) and buffers.text(buf) or nil
  end
  if watch and watch.since then
    watch.since = math.min(watch.since, clock.now())
  end
  local first, second, third = saves.not_by_user(function(buf)
    return buf ~= own and (typed[buf] ~= nil or not watch)
  end, action)
  for _, buf in ipairs(watch and buffers.all() or {}) do
    local step = buf ~= own and is_plain_file(buf) and step_in(buf, typed[buf])
    if watch and step then
      watch:add({ step })
    end
  end
  return first, second, third
end

return M
