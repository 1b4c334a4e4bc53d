-- All that waits in a session: for its Pi, for its turn, or for Pi to store it. Commands go ahead of messages.
local M = {}

---@class pivi.Queued
---@field action pivi.Action
---@field run fun()
---@field refused? fun(refusal: string) called instead; needed if its action can be refused
---@field dropped? fun() called instead, if Pi does not get there
---@field message? pivi.Message for the action "message"
---@field sent? true the message has gone to Pi, and is neither in Pi's own queue nor in the conversation yet

---@class pivi.Queue
---@field private items pivi.Queued[] oldest first
---@field private may_start fun(action: pivi.Action): boolean, string?
local Queue = {}
Queue.__index = Queue

---@param may_start fun(action: pivi.Action): boolean, string? as `Session:may_start`
---@return pivi.Queue
function M.new(may_start)
  return setmetatable({ items = {}, may_start = may_start }, Queue)
end

---@param item pivi.Queued
---@return boolean
function M.is_command(item)
  return item.action ~= "message"
end

---@param item pivi.Queued
---@return boolean
function M.is_move(item)
  return item.action == "move"
end

---@param item pivi.Queued
---@return boolean
function M.is_unsent(item)
  return item.action == "message" and not item.sent
end

---@param item pivi.Queued
---@return boolean
function M.is_sent(item)
  return item.sent == true
end

---@param fits fun(item: pivi.Queued): any
---@return pivi.Queued[]
function Queue:list(fits)
  return vim.tbl_filter(fits, self.items)
end

---@param fits fun(item: pivi.Queued): any
---@return pivi.Queued?
function Queue:first(fits)
  return vim.iter(self.items):find(fits)
end

---Takes items out with no word to them.
---@param fits fun(item: pivi.Queued): any
---@return pivi.Queued[]
function Queue:remove(fits)
  local removed = {}
  local kept = {}
  for _, item in ipairs(self.items) do
    table.insert(fits(item) and removed or kept, item)
  end
  self.items = kept
  return removed
end

---@param fits fun(item: pivi.Queued): any
function Queue:drop(fits)
  for _, item in ipairs(self:remove(fits)) do
    if item.dropped then
      item.dropped()
    end
  end
end

---@private
---@param item pivi.Queued
---@return boolean # whether it has left the queue
function Queue:try(item)
  local now, refusal = self.may_start(item.action)
  if not (now or refusal) then
    return false
  end
  self:remove(function(other)
    return other == item
  end)
  if refusal then
    item.refused(refusal)
  else
    item.run()
  end
  return true
end

---Starts the item at once, if it may. A message first lets the older ones go.
---@param item pivi.Queued
function Queue:add(item)
  self.items[#self.items + 1] = item
  if M.is_command(item) then
    self:try(item)
  else
    self:start_messages()
  end
end

---Keeps a message until it is removed, so that it is not lost with a Pi that never stores it.
---@param item pivi.Queued that has left the queue
function Queue:keep_sent(item)
  item.sent = true
  self.items[#self.items + 1] = item
end

---Starts each command that may, oldest first.
function Queue:start_commands()
  for _, item in ipairs(self:list(M.is_command)) do
    -- An earlier one may have dropped it, or let it start.
    if vim.list_contains(self.items, item) then
      self:try(item)
    end
  end
end

---Starts the messages in their order, as far as they may.
function Queue:start_messages()
  repeat
    local item = self:first(M.is_unsent)
  until not (item and self:try(item))
end

return M
