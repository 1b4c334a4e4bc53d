-- Shows a run's work in the user's own windows: ghost text for an edit that is being written, the window of
-- `:Pi follow`, and buffers that are read again after a tool has changed their files.
local disk = require("pivi.workspace.disk")
local events = require("pivi.session.events")
local scheduler = require("pivi.base.scheduler")
local tools = require("pivi.ui.tools")

local M = {}

-- Any other tool may have changed a file behind the editor.
local HARMLESS = { read = true, grep = true, find = true, ls = true }
local FOLLOWED = { read = true, edit = true, write = true }

---@param session pivi.Session
---@return {ghosts: pivi.Job, disk: pivi.Job}
local function create_jobs(session)
  local ghosts = {}
  return {
    ghosts = scheduler.job(session.label, "ghost edits", function()
      ghosts = require("pivi.features.follow.ghost").update(session, ghosts)
    end),
    disk = scheduler.job(session.label, "reload buffers", disk.refresh_all),
  }
end

---@param session pivi.Session
local function settle(session)
  local jobs = session:slot(create_jobs)
  jobs.ghosts:request()
  jobs.disk:request()
end

---@param session pivi.Session
---@param id string of a call that has just ended
local function follow(session, id)
  local call = session.live:call(id)
  local place = call and call.state == "done" and FOLLOWED[call.name] and tools.place(call, session.workspace.root)
  if place then
    require("pivi.features.follow.window").go_to(place)
  end
end

---@param session pivi.Session
---@param record table
local function on_record(session, record)
  if session.agent.read_only then
    return
  elseif record.type == "message_update" and record.assistantMessageEvent.type == "toolcall_delta" then
    session:slot(create_jobs).ghosts:request_paced()
  elseif record.type == "tool_execution_end" then
    follow(session, record.toolCallId)
    if not HARMLESS[record.toolName] then
      settle(session)
    end
  elseif record.type == "message_end" and record.message.role == "assistant" or record.type == "agent_settled" then
    session:slot(create_jobs).ghosts:request()
  end
end

function M.watch()
  events.on("record", on_record)
  events.on("settled", settle)
end

return M
