-- The nested calls of one run. Those that go into the middle of the conversation wait for a frame, so that the
-- entries below move once for all of them.
local entries = require("pivi.session.conversation.entries")
local nested = require("pivi.session.conversation.nested")
local scheduler = require("pivi.base.scheduler")

local M = {}

---@class pivi.LiveNested
---@field calls table<string, pivi.Call> by id
---@field private conversation pivi.Conversation
---@field package nesting pivi.Nesting
---@field package roots table<string, pivi.Call> the model's own calls that have made one, by id
---@field package indexes table<pivi.Entry, integer> of both, once they are in the conversation
---@field private highest? integer the first entry that a waiting call is to follow
---@field private on_moved fun(moved: table<integer, integer>)
---@field package placing pivi.Job
local LiveNested = {}
LiveNested.__index = LiveNested

---@param conversation pivi.Conversation
---@param on_moved fun(moved: table<integer, integer>) gets the new index of entries, by their old one
---@return pivi.LiveNested
function M.new(conversation, on_moved)
  local self = setmetatable({ conversation = conversation, on_moved = on_moved }, LiveNested)
  self.nesting = nested.new()
  self.calls = {}
  self.roots = {}
  self.indexes = {}
  self.placing = scheduler.job("session", "place nested calls", function()
    self:place()
  end)
  return self
end

---@param event table a tool_execution_start with a parent
---@param root? integer the parent's index, if it is one of the model's calls and has no result yet
function LiveNested:start(event, root)
  local id = event.parentToolCallId
  if root then
    self.roots[id] = self.conversation.entries[root] --[[@as pivi.Call]]
    self.indexes[self.roots[id]] = root
  end
  local parent = self.roots[id] or self.calls[id]
  if not parent then
    return
  end
  local call = entries.call(event.toolCallId, event.toolName, event.args)
  call.state = "running"
  self.calls[call.id] = call
  local above = self.indexes[self.nesting:add(parent, call)]
  self.highest = math.min(self.highest or math.huge, above or math.huge)
  if self.highest == self.conversation.last then
    self:place()
  else
    self.placing:request_paced()
  end
end

---Puts the waiting calls into the conversation.
function LiveNested:place()
  local above = self.highest
  if not above then
    return
  end
  self.highest = nil
  local conversation = self.conversation
  local tail = {}
  local moved = {}
  self.nesting:take(conversation.entries[above], tail)
  for index = above + 1, conversation.last do
    tail[#tail + 1] = conversation.entries[index]
    moved[index] = above + #tail
    self.nesting:take(conversation.entries[index], tail)
  end
  for position, entry in ipairs(tail) do
    local is_known = self.indexes[entry] or (entry --[[@as pivi.Call]]).depth
    self.indexes[entry] = is_known and above + position or nil
  end
  self.on_moved(moved)
  conversation:spread(above + 1, tail, moved)
end

---@param call pivi.Call one of `calls`, which has changed
function LiveNested:touch(call)
  if self.indexes[call] then
    self.conversation:touch(self.indexes[call])
  end
end

---For the end of the run.
function LiveNested:close()
  self.placing:cancel()
  self:place()
  for call in pairs(self.indexes) do
    ---@cast call pivi.Call
    if call.depth and call.state == "running" then
      call.state = "unanswered"
      self:touch(call)
    end
  end
end

return M
