-- Applies the events of a run to a conversation, so that it ends up as the stored entries would make it.
local entries = require("pivi.session.conversation.entries")
local live_nested = require("pivi.session.conversation.live_nested")
local partial_json = require("pivi.session.conversation.partial_json")
local summaries = require("pivi.session.conversation.summary")
local text = require("pivi.base.text")

local M = {}

---@class pivi.Live
---@field conversation pivi.Conversation
---@field package blocks table<integer, integer> the streaming message's entries, by content index
---@field package carry table<integer, string?> half a character, by content index
---@field package calls table<string, integer> entries that wait for a result, by call id
---@field package messages_at table<number, integer>
---@field package nested? pivi.LiveNested once the run has a nested call
local Live = {}
Live.__index = Live

---@param conversation pivi.Conversation
---@return pivi.Live
function M.new(conversation)
  return setmetatable({ conversation = conversation, blocks = {}, carry = {}, calls = {}, messages_at = {} }, Live)
end

---Adds to the text of an entry that streams.
---@param index integer
---@param delta string
function Live:extend(index, delta)
  local entry = self.conversation.entries[index]
  entry.chunks = entry.chunks or {}
  entry.chunks[#entry.chunks + 1] = delta
  self.conversation:touch(index)
end

---@package
---@param update table an assistantMessageEvent
function Live:stream(update)
  local conversation = self.conversation
  local block = update.contentIndex
  if update.type == "toolcall_start" then
    local call = entries.call(update.id, update.toolName)
    call.state = "streaming"
    call.partial = partial_json.new()
    self.blocks[block] = conversation:append(call)
  elseif type(update.delta) == "string" then
    local delta
    delta, self.carry[block] = text.mend(self.carry[block], update.delta)
    if update.type == "toolcall_delta" then
      local index = self.blocks[block]
      if index then
        local call = conversation.entries[index] --[[@as pivi.Call]]
        call.partial:feed(delta)
        conversation:touch(index)
      end
    elseif delta ~= "" then
      local kind = update.type == "thinking_delta" and "thinking" or "answer"
      self.blocks[block] = self.blocks[block] or conversation:append({ kind = kind, text = "" })
      self:extend(self.blocks[block], delta)
    end
  end
end

---The finished message is the truth: an extension may have replaced what was streamed.
---@package
---@param message table
function Live:finish_assistant(message)
  local conversation = self.conversation
  local final = entries.from_message(message)
  local streamed = vim.tbl_values(self.blocks)
  table.sort(streamed)
  self.blocks = {}
  self.carry = {}
  local kept = 0
  while
    streamed[kept + 1]
    and final[kept + 1]
    and conversation.entries[streamed[kept + 1]].kind == final[kept + 1].kind
  do
    kept = kept + 1
  end
  local others = {}
  if streamed[kept + 1] then
    for index = streamed[kept + 1], conversation.last do
      others[#others + 1] = not vim.list_contains(streamed, index) and conversation.entries[index] or nil
    end
    conversation:truncate(streamed[kept + 1])
  end
  local will_run = message.stopReason ~= "aborted" and message.stopReason ~= "error"
  for position, entry in ipairs(final) do
    local index = position <= kept and streamed[position] or conversation:append(entry)
    if entry.kind == "call" and will_run then
      ---@cast entry pivi.Call
      entry.state = "running"
      self.calls[entry.id] = index
    end
    entry.rendering = conversation.entries[index].rendering
    conversation.entries[index] = entry
    conversation:touch(index)
  end
  self:append_all(others)
end

---@package
---@param list pivi.Entry[]
function Live:append_all(list)
  for _, entry in ipairs(list) do
    self.conversation:append(entry)
  end
end

---A live message has no id, so an extension's is known by its time, and its place among those of that time.
---@package
---@param list pivi.Entry[]
---@return pivi.Entry[]
function Live:numbered(list)
  local custom = list[1] and list[1].custom
  if custom and custom.timestamp then
    self.messages_at[custom.timestamp] = (self.messages_at[custom.timestamp] or 0) + 1
    custom.nth = self.messages_at[custom.timestamp]
  end
  return list
end

---@package
---@param id string
---@param change fun(call: pivi.Call)
function Live:change_call(id, change)
  local index = self.calls[id]
  local nested = self.nested
  if index then
    change(self.conversation.entries[index] --[[@as pivi.Call]])
    self.conversation:touch(index)
  elseif nested and nested.calls[id] then
    change(nested.calls[id])
    nested:touch(nested.calls[id])
  end
end

---@package
---@param event table a tool_execution_start with a parent
function Live:start_nested(event)
  self.nested = self.nested
    or live_nested.new(self.conversation, function(moved)
      for _, indexes in ipairs({ self.blocks, self.calls }) do
        for key, index in pairs(indexes) do
          indexes[key] = moved[index] or index
        end
      end
    end)
  self.nested:start(event, self.calls[event.parentToolCallId])
end

---@param id string
---@return pivi.Call? # while it waits for its result message; a nested one until the run ends
function Live:call(id)
  return self.conversation.entries[self.calls[id]] --[[@as pivi.Call?]] or self.nested and self.nested.calls[id]
end

---@return pivi.Call[] # those of the model's that stream or run
function Live:open_calls()
  local calls = {}
  for _, index in ipairs(vim.list_extend(vim.tbl_values(self.blocks), vim.tbl_values(self.calls))) do
    local call = self.conversation.entries[index] --[[@as pivi.Call]]
    calls[#calls + 1] = (call.state == "streaming" or call.state == "running") and call or nil
  end
  return calls
end

---Closes what is still open, when the run or the child has ended.
function Live:settle()
  if self.nested then
    self.nested:close()
    self.nested = nil
  end
  local open = vim.list_extend(vim.tbl_values(self.blocks), vim.tbl_values(self.calls))
  self.blocks = {}
  self.carry = {}
  self.calls = {}
  for _, index in ipairs(open) do
    self:close(index)
  end
end

---Leaves an entry as it stands, with nothing more to come.
---@param index integer
function Live:close(index)
  local entry = self.conversation.entries[index]
  entry.text = entries.current_text(entry)
  entry.chunks = nil
  ---@cast entry pivi.Call
  if entry.state == "streaming" or entry.state == "running" then
    entry.args = entries.current_args(entry)
    entry.partial = nil
    entry.state = "unanswered"
  end
  self.conversation:touch(index)
end

---@type table<string, fun(live: pivi.Live, event: table)>
local handlers = {
  message_update = function(live, event)
    live:stream(event.assistantMessageEvent)
  end,
  message_end = function(live, event)
    local message = event.message
    if message.role == "assistant" then
      live:finish_assistant(message)
    elseif message.role == "toolResult" then
      live:change_call(message.toolCallId, function(call)
        entries.pair(call, message)
      end)
      live.calls[message.toolCallId] = nil
    else
      live:append_all(live:numbered(entries.from_message(message)))
    end
  end,
  tool_execution_start = function(live, event)
    if type(event.parentToolCallId) == "string" then
      live:start_nested(event)
    end
  end,
  tool_execution_update = function(live, event)
    live:change_call(event.toolCallId, function(call)
      entries.answer_call(call, type(event.partialResult) == "table" and event.partialResult or {}, "running")
    end)
  end,
  tool_execution_end = function(live, event)
    live:change_call(event.toolCallId, function(call)
      entries.answer_call(
        call,
        type(event.result) == "table" and event.result or {},
        event.isError and "failed" or "done"
      )
    end)
  end,
  entry_appended = function(live, event)
    local conversation = live.conversation
    local changes, id = summaries.of_entry(event.entry)
    local index = id
      and conversation:find(conversation.last, -1, function(entry)
        return (entry --[[@as pivi.Call]]).id == id
      end)
    if index then
      entries.give_changes(conversation.entries[index] --[[@as pivi.Call]], changes)
      conversation:touch(index)
    end
    live:append_all(entries.from_stored(event.entry))
    conversation:append_custom(event.entry)
  end,
  compaction_end = function(live, event)
    if event.result then
      live:append_all(entries.from_stored(vim.tbl_extend("force", event.result, { type = "compaction" })))
    end
  end,
  agent_settled = Live.settle,
}

---@param event table any record from Pi
function Live:apply(event)
  local handler = handlers[event.type]
  if handler then
    handler(self, event)
  end
end

return M
