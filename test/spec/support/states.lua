-- States of files, and bytes in the formats that they can have.
local random = require("support.random")

local M = {}

---@param mode? integer whose digits are octal
function M.file(bytes, mode)
  return { kind = "file", bytes = bytes, mode = mode and tonumber(mode, 8) }
end

function M.link(target)
  return { kind = "link", bytes = target }
end

function M.folder(mode)
  return { kind = "folder", bytes = "", mode = tonumber(mode, 8) }
end

---From Latin-1, and with a byte-order mark.
function M.utf16(text)
  return "\255\254" .. text:gsub(".", "%0\0")
end

local function utf8(text)
  return (text:gsub("[\128-\255]", function(letter)
    return vim.fn.nr2char(letter:byte())
  end))
end

local ENCODERS = {
  tostring,
  utf8,
  M.utf16,
  function(text)
    return "\239\187\191" .. utf8(text)
  end,
  function(text)
    return (M.utf16(text):gsub("..", string.reverse))
  end,
}

---@return fun(text: string): string # from Latin-1 with LF to one encoding and kind of line end
function M.any_encoder()
  local encode = random.one_of(ENCODERS)
  local line_end = random.one_of({ "\n", "\r\n", "\r" })
  return function(text)
    return encode((text:gsub("\n", line_end)))
  end
end

function M.any_bytes()
  local start = random.one_of({ "", "", "\255\254", "\254\255", "\239\187\191" })
  return start .. random.text({ "a", "\n", "\r\n", "\r", "é", "\233", "\0", "a\0", "\n\0", "\0\216", '"\\' }, 0, 8)
end

---@return table? # nil for a path with nothing at it
function M.any()
  local mode = random.one_of({ 644, 755, 4700 })
  local shared = M.file(M.any_bytes(), mode)
  shared.shared = true
  local choices = { M.file(M.any_bytes(), mode), M.file(M.any_bytes()), shared, M.link("a"), M.folder(mode), false }
  return random.one_of(choices) or nil
end

return M
