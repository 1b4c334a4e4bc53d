-- A buffer's text as the bytes that `:write` makes of it in a format, and back.
local text = require("pivi.base.text")

local M = {}

M.LINE_ENDS = { unix = "\n", dos = "\r\n", mac = "\r" }

-- To iconv these names leave the byte order open. To Neovim they are big-endian.
local REVERSED_UNITS = { ["utf-16"] = "..", ["ucs-2"] = "..", ["ucs-4"] = "...." }

---@param content string
---@param encoding string
---@return string
local function from_utf8(content, encoding)
  local unit = REVERSED_UNITS[encoding]
  -- Where Neovim has no conversion to make, it takes the bytes as they are.
  content = vim.iconv(content, "utf-8", unit and encoding .. "le" or encoding) or content
  return unit and (content:gsub(unit, string.reverse)) or content
end

---vim.iconv crashes Neovim on a broken character that begins with a NUL, which only an encoding of wide units can have.
---@param bytes string little-endian
---@param encoding string
---@return boolean
local function has_whole_units(bytes, encoding)
  local width = encoding:find("^ucs%-4") and 4 or (encoding:find("^utf%-16") or encoding:find("^ucs%-2")) and 2
  if not width or #bytes % width ~= 0 then
    return not width
  elseif width == 2 and not bytes:find("[\216-\223]") then
    return true
  end
  local awaits_second_half = false
  for position = 1, #bytes, width do
    local high, plane, beyond = bytes:byte(position + 1, position + width - 1)
    local half = (plane or 0) == 0 and high >= 0xD8 and high <= 0xDF and (high < 0xDC and "first" or "second")
    if (half == "second") ~= awaits_second_half or half and encoding:find("^ucs") then
      return false
    elseif (plane or 0) > 0x10 or (beyond or 0) > 0 then
      return false
    end
    awaits_second_half = half == "first"
  end
  return not awaits_second_half
end

---@param bytes string
---@param encoding string as Neovim names it
---@return string # the bytes themselves, if they cannot be converted
function M.to_utf8(bytes, encoding)
  local unit = REVERSED_UNITS[encoding]
  local ordered = unit and bytes:gsub(unit, string.reverse) or bytes
  return has_whole_units(ordered, encoding) and vim.iconv(ordered, unit and encoding .. "le" or encoding, "utf-8")
    or bytes
end

---@param content string
---@param encoding string
---@return boolean # whether it has every character of the text
function M.can_hold(content, encoding)
  return M.to_utf8(from_utf8(content, encoding), encoding) == content
end

---@param content string
---@return boolean
function M.is_utf8(content)
  return not content:find("[\128-\255]") or M.can_hold(content, "utf-16le")
end

---@param content string
---@param format pivi.FileFormat
---@return string
function M.encode(content, format)
  local line_end = M.LINE_ENDS[format.fileformat]
  content = line_end == "\n" and content or content:gsub("\n", line_end)
  return from_utf8(format.bomb and text.BOM .. content or content, format.fileencoding)
end

---@param bytes string
---@param encoding string
---@return {text: string, format: pivi.FileFormat}[] # each way in which a buffer could hold them
function M.decodings(bytes, encoding)
  local whole = M.to_utf8(bytes, encoding)
  local ways = {}
  local bare = text.without_bom(whole)
  for bomb, content in pairs({ [false] = whole, [true] = bare ~= whole and bare or nil }) do
    for fileformat, line_end in pairs(M.LINE_ENDS) do
      local format = { fileformat = fileformat, fileencoding = encoding, bomb = bomb }
      local is_converted = fileformat ~= "unix" and content:find(line_end, 1, true)
      ways[#ways + 1] = { text = is_converted and content:gsub(line_end, "\n") or content, format = format }
    end
  end
  return ways
end

return M
