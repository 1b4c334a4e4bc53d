-- What a session's life means for the capture of its changes, and for what earlier editors have left.
local events = require("pivi.session.events")
local saves = require("pivi.workspace.capture.saves")
local store = require("pivi.workspace.checkpoints.store")
local tasks = require("pivi.base.task")

local M = {}

local CAPTURE = "pivi.workspace.capture"

---@param name string
---@return boolean
local function is_stored(name)
  return vim.uv.fs_stat(vim.fn.stdpath("state") .. "/pivi/" .. name) ~= nil
end

---@param ended? fun()
function M.recover(ended)
  require("pivi.features.history.upkeep").recover_rewinds(ended)
end

---@param session pivi.Session
local function on_opened(session)
  if session.agent.read_only then
    return
  elseif session.info.file and session.info.id and store.size(session.workspace.store) > 0 then
    store.name_owner(session.workspace.store)
  end
  if is_stored("rewinds") then
    M.recover(session:begin("moving"))
  end
  if is_stored("changes-owners") then
    require("pivi.features.history.upkeep").sweep_records(session.workspace.root)
  end
end

---@param session pivi.Session
local function on_detached(session)
  local capture = package.loaded[CAPTURE]
  local workspace = session.workspace
  if not capture then
    return
  end
  local record_last_calls = capture.abandon(workspace)
  if record_last_calls then
    session.last_child:stop(record_last_calls)
  end
  -- A task, since a reload waits for those.
  tasks.start(session, "end the capture", function(task)
    task.await(function(go_on)
      capture.after_recording(workspace, go_on)
    end)
    if session:is("stopped") then
      capture.release(workspace)
    end
  end)
end

---@param group integer
function M.watch(group)
  saves.watch(group)
  events.on("opened", on_opened)
  -- A run's first call can overtake its first record, and comes in a fast callback, where this cannot be loaded.
  events.on("commands", function(session)
    if not session.agent.read_only then
      require(CAPTURE)
    end
  end)
  events.on("detached", on_detached)
  -- The user's own shell command is not watched.
  events.on("settled", function(session)
    if not session.agent.read_only and vim.v.exiting == vim.NIL then
      require("pivi.workspace.moves").follow_missing(session.workspace.root)
    end
  end)
  events.on("record", function(session, record)
    if record.type == "agent_start" and not session.agent.read_only then
      require(CAPTURE).prepare(session.workspace)
    elseif record.type == "message_end" and record.message.role == "toolResult" and package.loaded[CAPTURE] then
      package.loaded[CAPTURE].note_result(session.workspace, record.message.toolCallId)
    end
  end)
  vim.api.nvim_create_autocmd("VimLeave", { group = group, callback = M.close })
end

---Removes the copies of the projects.
function M.close()
  if package.loaded[CAPTURE] then
    package.loaded[CAPTURE].close()
  end
end

return M
