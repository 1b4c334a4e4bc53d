-- Bytes that are not UTF-8. The model sees U+FFFD for each, as in Pi's terminal, and the file keeps them.
local encoding = require("pivi.workspace.encoding")
local patch = require("pivi.workspace.patch")

local M = {}

local MARK = "\239\191\189"
local CHARACTERS = {
  "^[\194-\223].",
  "^\224[\160-\191].",
  "^[\225-\236\238\239]..",
  "^\237[\128-\159].",
  "^\240[\144-\191]..",
  "^[\241-\243]...",
  "^\244[\128-\143]..",
}

---@param run string a high byte, and the continuation bytes after it
---@return string # the character that it begins with, or ""
local function character_of(run)
  for _, pattern in ipairs(CHARACTERS) do
    if run:find(pattern) then
      return run:match(pattern)
    end
  end
  return ""
end

local RUN = "[\128-\255][\128-\191]*"

---@param bytes string
---@return boolean # whether some of them are a UTF-8 character past ASCII
function M.has_character(bytes)
  for run in bytes:gmatch(RUN) do
    if character_of(run) ~= "" then
      return true
    end
  end
  return false
end

---@param bytes string
---@return string marked
---@return string[] originals what each U+FFFD in it stands for
local function mark(bytes)
  local originals = {}
  local marked = bytes:gsub(RUN, function(run)
    local character = character_of(run)
    originals[#originals + 1] = character == MARK and MARK or nil
    for stray in run:sub(#character + 1):gmatch(".") do
      originals[#originals + 1] = stray
    end
    return character .. MARK:rep(#run - #character)
  end)
  return marked, originals
end

---@param bytes string
---@return string
function M.marked(bytes)
  return encoding.is_utf8(bytes) and bytes or (mark(bytes))
end

---@param old string bytes
---@param new string what has become of them, with marks
---@return string? # nil if a mark could stand for different bytes
local function unmark_part(old, new)
  local _, originals = mark(old)
  local _, count = new:gsub(MARK, "")
  local is_uniform = vim.iter(originals):all(function(original)
    return original == originals[1]
  end)
  if count > 0 and count ~= #originals and not is_uniform then
    return nil
  end
  local position = 0
  return (new:gsub(MARK, function()
    position = position + 1
    return originals[position] or originals[1]
  end))
end

---@param old string bytes
---@param new string a changed `marked(old)`
---@return string? # `new` with the bytes back that its marks stand for; nil if that cannot be told
function M.unmark(old, new)
  if not new:find(MARK, 1, true) or encoding.is_utf8(old) then
    return new
  end
  local before = vim.split(old, "\n")
  local after = vim.split(new, "\n")
  local parts = {}
  local changes = patch.spans(mark(old) .. "\n", new .. "\n")
  local old_row = 0
  local new_row = 0
  changes[#changes + 1] = { #before, #before, #after, #after }
  for _, change in ipairs(changes) do
    vim.list_extend(parts, before, old_row + 1, change[1])
    old_row = change[2]
    new_row = change[4]
    if new_row > change[3] then
      local part = unmark_part(
        table.concat(before, "\n", change[1] + 1, old_row),
        table.concat(after, "\n", change[3] + 1, new_row)
      )
      if not part then
        return nil
      end
      parts[#parts + 1] = part
    end
  end
  return table.concat(parts, "\n")
end

return M
