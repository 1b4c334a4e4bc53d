-- JSON as Pi writes it. JavaScript cuts strings by UTF-16 unit, so one can hold half a character.
local M = {}

-- vim.json sets this limit.
M.MAX_DEPTH = 1000

local OPTIONS = { luanil = { object = true } }

---vim.json refuses a lone surrogate as an escape, but takes it as three bytes. base/text.lua joins or replaces those.
---@param source string
---@return string
local function unescape_lone_surrogates(source)
  local parts = {}
  local copied = 0
  local at = source:find("\\", 1, true)
  while at do
    local length = 2
    if source:find("^\\u[dD][89abAB]%x%x\\u[dD][c-fC-F]%x%x", at) then
      length = 12
    elseif source:find("^\\u[dD][89a-fA-F]%x%x", at) then
      local unit = tonumber(source:sub(at + 2, at + 5), 16)
      parts[#parts + 1] = source:sub(copied + 1, at - 1)
      parts[#parts + 1] = string.char(237, 128 + math.floor(unit / 64) % 64, 128 + unit % 64)
      length = 6
      copied = at + 5
    end
    at = source:find("\\", at + length, true)
  end
  parts[#parts + 1] = source:sub(copied + 1)
  return table.concat(parts)
end

---A null member of an object is left out.
---@param source string
---@return any value nil if it is not JSON
---@return true? too_deep it is nested past the limit
function M.decode(source)
  local ok, value = pcall(vim.json.decode, source, OPTIONS)
  if not ok and source:find("\\u[dD]") then
    ok, value = pcall(vim.json.decode, unescape_lone_surrogates(source), OPTIONS)
  end
  if ok then
    return value
  end
  return nil, tostring(value):find("too many nested", 1, true) and true
end

---@param line string
---@return table? record an object with a `type`, as every record and session entry is
---@return true? too_deep
function M.record(line)
  local value, too_deep = M.decode(line)
  return type(value) == "table" and type(value.type) == "string" and value or nil, too_deep
end

---For the user to read. vim.json decodes 1e999, but refuses to encode it again.
---@param value any as `decode` gave it
---@return string
function M.show(value)
  local ok, encoded = pcall(vim.json.encode, value)
  return ok and encoded or vim.inspect(value, { newline = " ", indent = "" })
end

return M
