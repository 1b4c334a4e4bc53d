-- Reads the summary of a call's changes that the companion stores with its result.
local text = require("pivi.base.text")

local M = {}

-- A custom entry that takes the place of a call's summary, once its sub-agent has changed more.
M.ENTRY = "pivi-changes"

local HOW = { changed = true, created = true, removed = true }

---@class pivi.CallChanges
---@field at number when the call ended
---@field count integer
---@field files {path: string, how: string, lines: integer[]}[]
---@field gaps string[]
---@field review? string
---@field goes_on boolean
---@field remark? string what the model was told of the review

---@param value any
---@param fits fun(item: any): boolean
---@return any[]
local function list_of(value, fits)
  return vim.tbl_filter(fits, type(value) == "table" and vim.islist(value) and value or {})
end

---@param value any
---@return boolean
local function is_count(value)
  return type(value) == "number" and value >= 0 and value < 2 ^ 31 and value % 1 == 0
end

---@param value any
---@return string[]
function M.gaps(value)
  return list_of(value, function(gap)
    return type(gap) == "string"
  end)
end

---@param message table a toolResult message
---@return pivi.CallChanges? # nil if it has none that this pivi can read
---@return any content the tool's own, without the remark
function M.of(message)
  local stored = message.piviChanges
  if type(stored) ~= "table" or stored.format ~= 1 or not is_count(stored.count) then
    return nil
  end
  local files = list_of(stored.files, function(file)
    return type(file) == "table" and HOW[file.how] and type(file.path) == "string" and not file.path:find("%z")
  end)
  local content = message.content
  local remark = stored.remarked and type(content) == "table" and content[#content]
  return {
    remark = type(remark) == "table" and text.of(remark.text) or nil,
    at = type(stored.at) == "number" and stored.at or 0,
    count = stored.count,
    goes_on = stored.goesOn == true,
    files = vim.tbl_map(function(file)
      return { path = file.path, how = file.how, lines = list_of(file.lines, is_count) }
    end, files),
    gaps = M.gaps(stored.gaps),
    review = text.of(stored.review) ~= "" and stored.review or nil,
  },
    remark and vim.list_slice(content, 1, #content - 1) or content
end

---@param stored table any entry of a session
---@return pivi.CallChanges? changes
---@return string? call the id of the one whose summary they replace
function M.of_entry(stored)
  local changes = stored.type == "custom" and stored.customType == M.ENTRY and M.of({ piviChanges = stored.data })
  return changes or nil, changes and text.of(stored.data.call) or nil
end

return M
