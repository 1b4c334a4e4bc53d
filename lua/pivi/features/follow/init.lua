-- What a session's run does to the user's side of the editor, apart from the bridge's own calls.
local scheduler = require("pivi.base.scheduler")
local tools = require("pivi.ui.tools")

local M = {}

-- Any other tool may have changed a file behind the editor.
local HARMLESS = { read = true, grep = true, find = true, ls = true }
local FOLLOWED = { read = true, edit = true, write = true }

---@class pivi.Follower
---@field package session pivi.Session
---@field package ghosts pivi.Job
---@field package disk pivi.Job
local Follower = {}
Follower.__index = Follower

---@param session pivi.Session
---@return pivi.Follower
function M.new(session)
  return setmetatable({
    session = session,
    ghosts = scheduler.job(session.label, "ghost edits", function()
      require("pivi.features.follow.ghost").update(session)
    end),
    disk = scheduler.job(session.label, "reload buffers", function()
      require("pivi.workspace.disk").refresh_all()
    end),
  }, Follower)
end

---After anything that may have changed files or ended calls.
function Follower:settle()
  self.ghosts:request()
  self.disk:request()
end

---@private
---@param id string of a call that has just ended
function Follower:follow(id)
  local call = self.session.live:call(id)
  local place = call and call.state == "done" and FOLLOWED[call.name] and tools.place(call, self.session.workspace.root)
  if place then
    require("pivi.features.follow.window").go_to(place)
  end
end

---@param record table from Pi, already applied to the conversation
function Follower:on_record(record)
  if self.session.agent.read_only then
    return
  elseif record.type == "message_update" and record.assistantMessageEvent.type == "toolcall_delta" then
    self.ghosts:request_paced()
  elseif record.type == "tool_execution_end" then
    self:follow(record.toolCallId)
    if not HARMLESS[record.toolName] then
      self:settle()
    end
  elseif record.type == "message_end" and record.message.role == "assistant" or record.type == "agent_settled" then
    self.ghosts:request()
  end
end

return M
