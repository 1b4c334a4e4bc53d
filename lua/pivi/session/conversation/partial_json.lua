-- Reads a tool call's arguments while they stream. Each byte is looked at once, however often the value is asked for.
local json = require("pivi.base.json")

local M = {}

local MAX_DEPTH = 64

---@class pivi.PartialJson
---@field private root any[] holds the value
---@field private open {container: table, key: string|integer|nil, is_list: boolean}[] innermost last
---@field private held string the start of a token that the next chunk ends
---@field private pieces? string[] the string being read
---@field private broken? true
local Parser = {}
Parser.__index = Parser

---@return pivi.PartialJson
function M.new()
  local root = {}
  return setmetatable({ root = root, open = { { container = root, key = 1, is_list = true } }, held = "" }, Parser)
end

---Stores a value where the next one belongs; a string in an object with no key yet is the key.
---@private
---@param value any
function Parser:put(value)
  local level = self.open[#self.open]
  if level.key == nil then
    level.key = type(value) == "string" and value or nil
    return
  end
  level.container[level.key] = value
  level.key = level.is_list and level.key + 1 or nil
end

---@param start string at most four bytes
---@return boolean # whether an escape that starts so can end a surrogate pair
local function may_be_second_half(start)
  return (start .. ("\\udc"):sub(#start + 1)):find("^\\u[dD][c-fC-F]") ~= nil
end

---@private
---@param source string
---@param start integer
---@return integer # where to go on
function Parser:read_string(source, start)
  local stop = source:find('["\\]', start)
  while stop and source:byte(stop) == 92 do
    local length = source:byte(stop + 1) ~= 117 and 2 or source:find("^\\u[dD][89abAB]", stop) and 12 or 6
    if length == 12 and not may_be_second_half(source:sub(stop + 6, stop + 9)) then
      length = 6
    end
    if stop + length - 1 > #source then
      self.held = source:sub(stop)
      break
    end
    stop = source:find('["\\]', stop + length)
  end
  local raw = source:sub(start, stop and stop - 1)
  self.pieces[#self.pieces + 1] = raw:find("\\", 1, true) and json.decode('"' .. raw .. '"') or raw
  if not stop or self.held ~= "" then
    return #source + 1
  end
  self:put(table.concat(self.pieces))
  self.pieces = nil
  return stop + 1
end

---@private
---@param source string
---@param start integer
---@return integer # where to go on
function Parser:read_token(source, start)
  local mark = source:sub(start, start)
  if mark == '"' then
    self.pieces = {}
  elseif mark == "{" or mark == "[" then
    local container = {}
    self:put(container)
    self.open[#self.open + 1] = { container = container, is_list = mark == "[", key = mark == "[" and 1 or nil }
    self.broken = #self.open - 1 > MAX_DEPTH or nil
  elseif mark == "}" or mark == "]" then
    self.open[#self.open] = nil
    self.broken = #self.open == 0 or nil
  else
    local word = source:match("^[%w.+-]+", start)
    if word and start + #word > #source and #word < 400 then
      self.held = word
    elseif word then
      -- As in base/json.lua, a null stays in a list and is left out of an object.
      self:put(word == "null" and self.open[#self.open].is_list and vim.NIL or json.decode(word))
    end
    return start + (word and #word or 1)
  end
  return start + 1
end

---@param chunk string
function Parser:feed(chunk)
  local source = self.held .. chunk
  local position = 1
  self.held = ""
  while position <= #source and not self.broken do
    position = self.pieces and self:read_string(source, position) or self:read_token(source, position)
  end
end

---What has been read, with the unfinished string as far as it goes. Later chunks change the same tables.
---@return any
function Parser:value()
  local level = self.open[#self.open]
  if self.pieces and level.key ~= nil then
    self.pieces = { table.concat(self.pieces) }
    level.container[level.key] = self.pieces[1]
  end
  return self.root[1]
end

return M
