-- A conversation as plain data: a list of entries that grows at both ends.
local entries = require("pivi.session.conversation.entries")
local nested = require("pivi.session.conversation.nested")
local summaries = require("pivi.session.conversation.summary")
local unshown = require("pivi.session.conversation.unshown")

local M = {}

---@class pivi.ConversationListener
---@field changed fun(index: integer) the entry is new or different
---@field truncated fun(index: integer) the entries from here on are gone
---@field spread fun(from: integer, moved: table<integer, integer>) as for `Conversation:spread`

---@class pivi.Conversation
---@field entries table<integer, pivi.Entry> from `first` to `last`; restored history counts down from 0
---@field first integer
---@field last integer
---@field loading boolean older entries are still to come
---@field listener? pivi.ConversationListener
---@field drawn_types table<string, true> the custom types of the stored entries that an extension draws
---@field unshown pivi.Unshown the others
---@field private results table[] stored tool results whose calls come earlier in the file, newest first
---@field private later table<string, pivi.CallChanges> the same for what replaces their summaries, by call
local Conversation = {}
Conversation.__index = Conversation

---@return pivi.Conversation
function M.new()
  local self =
    setmetatable({ entries = {}, first = 1, last = 0, loading = false, results = {}, later = {} }, Conversation)
  self.drawn_types = {}
  self.unshown = unshown.new()
  return self
end

---@param index integer
function Conversation:touch(index)
  local entry = self.entries[index]
  if entry and entry.rendering then
    entry.rendering.made_for = nil
  end
  if self.listener then
    self.listener.changed(index)
  end
end

---@param entry pivi.Entry
---@return integer index
function Conversation:append(entry)
  self.last = self.last + 1
  self.entries[self.last] = entry
  self:touch(self.last)
  return self.last
end

---@param stored table an entry that Pi has just stored
function Conversation:append_custom(stored)
  if stored.type == "custom" and self.drawn_types[stored.customType] then
    self:append(entries.custom(stored))
  elseif stored.type == "custom" then
    self.unshown:add(stored, self.last + 1)
  end
end

---Puts in the entries of `drawn_types`. The others get new numbers, and no listener is told.
function Conversation:reveal()
  local merged
  merged, self.unshown = self.unshown:merge(self.drawn_types, self)
  self.last = self.first + #merged - 1
  for position, entry in ipairs(merged) do
    self.entries[self.first + position - 1] = entry
  end
end

---@param from integer
function Conversation:truncate(from)
  for index = from, self.last do
    self.entries[index] = nil
  end
  self.last = from - 1
  if self.listener then
    self.listener.truncated(from)
  end
end

---Puts nested calls among the entries from one on.
---@param from integer where the first new one goes
---@param tail pivi.Entry[] the new ones and the old ones, in order
---@param moved table<integer, integer> the new index of each old one
function Conversation:spread(from, tail, moved)
  for position, entry in ipairs(tail) do
    self.entries[from + position - 1] = entry
  end
  self.last = from + #tail - 1
  if self.listener then
    self.listener.spread(from, moved)
  end
end

---@param list pivi.Entry[]
---@param below table<pivi.Entry, pivi.Entry[]>
---@return pivi.Entry[]
local function with_nested(list, below)
  local all = {}
  for _, entry in ipairs(list) do
    all[#all + 1] = entry
    vim.list_extend(all, below[entry] or {})
  end
  return all
end

---@private
---@param list pivi.Entry[]
function Conversation:prepend(list)
  for position = #list, 1, -1 do
    self.first = self.first - 1
    self.entries[self.first] = list[position]
  end
  if #list > 0 then
    self:touch(self.first)
  end
end

---Gives the waiting results to the calls in `list`. A result with no call is added as an entry of its own.
---@private
---@param list pivi.Entry[]
---@return pivi.Entry[] # with the nested calls
function Conversation:pair_results(list)
  local below
  local calls = {}
  for _, entry in ipairs(list) do
    if entry.kind == "call" then
      ---@cast entry pivi.Call
      calls[entry.id] = entry
    end
  end
  for position = #self.results, 1, -1 do
    local result = self.results[position]
    local call = calls[result.toolCallId]
    if not call or call.state ~= "unanswered" then
      call = entries.call(result.toolCallId, result.toolName)
      list[#list + 1] = call
    end
    entries.pair(call, result)
    if result.nestedCalls then
      below = below or {}
      below[call] = nested.from_stored(call, result.nestedCalls)
    end
    if self.later[call.id] then
      entries.give_changes(call, self.later[call.id])
      self.later[call.id] = nil
    end
    self.results[position] = nil
  end
  return below and with_nested(list, below) or list
end

---Takes the entries of the active branch, newest first.
---@param stored table
function Conversation:prepend_stored(stored)
  local role = stored.type == "message" and type(stored.message) == "table" and stored.message.role
  if role == "toolResult" then
    self.results[#self.results + 1] = stored.message
    return
  end
  local changes, call = summaries.of_entry(stored)
  if call then
    self.later[call] = self.later[call] or changes
  end
  if stored.type == "custom" then
    self.unshown:add(stored, self.first, true)
  end
  local list = entries.from_stored(stored)
  if role == "assistant" and #self.results > 0 then
    list = self:pair_results(list)
  end
  self:prepend(list)
end

function Conversation:finish_loading()
  self:prepend(self:pair_results({}))
  self.loading = false
  self:touch(self.first - 1)
end

---@param from integer
---@param step 1|-1
---@param fits fun(entry: pivi.Entry): any
---@return integer? index
function Conversation:find(from, step, fits)
  for index = from, step > 0 and self.last or self.first, step do
    if fits(self.entries[index]) then
      return index
    end
  end
end

return M
