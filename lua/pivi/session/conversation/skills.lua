-- The block that Pi puts in the place of `/skill:name`. Sessions store only that, so the command is read back from it.
local M = {}

local OPENING = '^<skill name="([^"\n]+)" location="[^\n]+">\n()'
local CLOSING = "\n</skill>"

---@class pivi.Skill
---@field name string
---@field text string

---As in Pi's terminal, the first closing that ends a paragraph counts.
---@param message string
---@param from integer
---@return integer? start
---@return string rest what follows its empty line
local function find_closing(message, from)
  local start = message:find(CLOSING .. "\n\n", from, true)
  if start then
    return start, message:sub(start + #CLOSING + 2)
  end
  start = #message - #CLOSING + 1
  return start >= from and vim.endswith(message, CLOSING) and start or nil, ""
end

---@param message string
---@return string typed
---@return pivi.Skill?
function M.read(message)
  local name, start = message:match(OPENING)
  if not name then
    return message
  end
  local stop, arguments = find_closing(message, start)
  if not stop then
    return message
  end
  local body = message:sub(start, stop - 1):gsub("^References are relative to [^\n]*\n\n", "")
  return "/skill:" .. name .. (arguments == "" and "" or " " .. arguments), { name = name, text = body }
end

return M
