-- The calls that a tool makes while it runs, as entries below their parent. Pi stores less of them than it reports.
local entries = require("pivi.session.conversation.entries")
local text = require("pivi.base.text")

local M = {}

local MAX_STORED_CALLS = 256
local STORED_STATES = { ok = "done", error = "failed" }

---A chain, so that a call finds its place in a time that does not grow with the number of its siblings.
---@class pivi.Nesting
---@field following table<pivi.Entry, pivi.Call> what is to stand right below an entry
---@field private parents table<pivi.Call, pivi.Call>
---@field private ends table<pivi.Call, pivi.Call> the lowest of a call's descendants
local Nesting = {}
Nesting.__index = Nesting

---@return pivi.Nesting
function M.new()
  return setmetatable({ following = {}, parents = {}, ends = {} }, Nesting)
end

---@param parent pivi.Call
---@param call pivi.Call
---@return pivi.Call # what it stands right below
function Nesting:add(parent, call)
  local above = self.ends[parent] or parent
  call.depth = (parent.depth or 0) + 1
  self.parents[call] = parent
  self.following[call] = self.following[above]
  self.following[above] = call
  local ancestor = parent ---@type pivi.Call?
  while ancestor and (self.ends[ancestor] or ancestor) == above do
    self.ends[ancestor] = call
    ancestor = self.parents[ancestor]
  end
  return above
end

---Takes the calls that follow an entry out of the chain.
---@param entry pivi.Entry
---@param list pivi.Entry[] gets them, in order
function Nesting:take(entry, list)
  while self.following[entry] do
    list[#list + 1] = self.following[entry]
    self.following[entry] = nil
    entry = list[#list]
  end
end

---@param record table one of `nestedCalls.calls`
---@return pivi.Call
local function from_record(record)
  local call = entries.call(record.id, record.name, record.arguments)
  call.state = STORED_STATES[record.status] or "unanswered"
  call.text = call.state == "failed" and text.of(record.error) or ""
  call.lacks_result = call.state == "done" or nil
  call.lacks_args = record.arguments == nil or nil
  return call
end

---@param root pivi.Call
---@param stored any the `nestedCalls` of its result: all its descendants, in the order of their starts
---@return pivi.Entry[]
function M.from_stored(root, stored)
  local records = type(stored) == "table" and type(stored.calls) == "table" and stored.calls or {}
  local nesting = M.new()
  local by_id = {}
  for _, record in ipairs(records) do
    if type(record) == "table" then
      local call = from_record(record)
      -- Only the id says whose call it is: the parent's, a slash and a number.
      nesting:add(by_id[call.id:match("^(.*)/%d+$")] or root, call)
      by_id[call.id] = call
    end
  end
  local list = {}
  nesting:take(root, list)
  if #records == MAX_STORED_CALLS and stored.complete == false then
    list[#list + 1] = entries.notice("warning", ("Pi stores only a call's first %d nested calls"):format(#records))
  end
  return list
end

return M
