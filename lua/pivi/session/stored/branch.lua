-- Picks the active branch out of a session's entries, which it is given from the last to the first.
local json = require("pivi.base.json")
local text = require("pivi.base.text")

local M = {}

---@class pivi.Branch
---@field last? string the id of the file's last entry
---@field leaf? string
---@field private emit fun(entry: table)
---@field private linear boolean an old file with no ids
---@field private leaf_is_last boolean
---@field private wanted any the id of the branch's next entry
---@field private child? string the entry that names it
---@field private seen table<string, table|true> true on the branch; else the entry, which an earlier one may yet name
---@field private previous? string
local Branch = {}
Branch.__index = Branch

---@param version integer the file's format
---@param emit fun(entry: table) gets the branch's entries, newest first
---@param leaf? string|false the last entry by default, as in Pi; false for none
---@return pivi.Branch
function M.new(version, emit, leaf)
  local branch = { emit = emit, linear = version < 2, seen = {}, leaf = leaf or nil, wanted = leaf or nil }
  branch.leaf_is_last = leaf == nil
  return setmetatable(branch, Branch)
end

---@param id any
---@return string
local function quoted(id)
  return ('"%s"'):format(text.one_line(type(id) == "table" and json.show(id) or tostring(id), 40))
end

---@param entry table
---@return string? problem
function Branch:take(entry)
  local id = entry.id
  if entry.type == "session" then
    return nil
  elseif self.linear then
    return self.emit(entry)
  elseif type(id) ~= "string" or id == "" then
    local which = self.previous and "the entry before " .. quoted(self.previous) or "the last entry"
    return id == nil and which .. " has no id" or ("%s has the invalid id %s"):format(which, quoted(id))
  elseif self.seen[id] then
    return ("the id %s is used twice"):format(quoted(id))
  end
  if not self.last then
    self.last = id
    if self.leaf_is_last then
      self.leaf = id
      self.wanted = id
    end
  end
  self.seen[id] = entry
  self.previous = id
  while self.seen[self.wanted] do
    local next_entry = self.seen[self.wanted]
    if next_entry == true then
      return ("the entry %s is its own ancestor"):format(quoted(self.wanted))
    end
    self.seen[self.wanted] = true
    self.child = self.wanted
    self.wanted = next_entry.parentId
    self.emit(next_entry)
  end
end

---@return string? problem
function Branch:finish()
  if self.wanted == nil then
    return nil
  elseif not self.child then
    return ("the leaf %s is missing"):format(quoted(self.wanted))
  end
  return ("the parent %s of the entry %s is missing"):format(quoted(self.wanted), quoted(self.child))
end

return M
