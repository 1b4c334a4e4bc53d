-- Extensions' own entries in a session. Most are private state, and one shows only once Pi names a renderer for it.
local entries = require("pivi.session.conversation.entries")

local M = {}

---@class pivi.Aside
---@field id string
---@field customType string
---@field before integer the entry that it would stand above

---@class pivi.Unshown
---@field private asides table<integer, pivi.Aside> from `first` to `last`, in the session's order
---@field private first integer
---@field private last integer
---@field private types table<string, true?> theirs
local Unshown = {}
Unshown.__index = Unshown

---@return pivi.Unshown
function M.new()
  return setmetatable({ asides = {}, first = 1, last = 0, types = {} }, Unshown)
end

---@param stored table
---@param before integer
---@param older? boolean than all so far
function Unshown:add(stored, before, older)
  if type(stored.customType) == "string" and type(stored.id) == "string" then
    self.first = self.first - (older and 1 or 0)
    self.last = self.last + (older and 0 or 1)
    self.asides[older and self.first or self.last] = { id = stored.id, customType = stored.customType, before = before }
    self.types[stored.customType] = true
  end
end

---@param types table<string, true>
---@return boolean
function Unshown:has_any(types)
  return vim.iter(pairs(types)):any(function(name)
    return self.types[name] == true
  end)
end

---@param types table<string, true>
---@param conversation pivi.Conversation
---@return pivi.Entry[] # all of its entries, with those of these types among them
---@return pivi.Unshown # the rest
function Unshown:merge(types, conversation)
  local merged = {}
  local rest = M.new()
  local index = conversation.first
  local function copy_until(stop)
    while index < stop and index <= conversation.last do
      merged[#merged + 1] = conversation.entries[index]
      index = index + 1
    end
  end
  for position = self.first, self.last do
    local aside = self.asides[position]
    copy_until(aside.before)
    if types[aside.customType] then
      merged[#merged + 1] = entries.custom(aside)
    else
      rest:add(aside, conversation.first + #merged)
    end
  end
  copy_until(math.huge)
  return merged, rest
end

return M
