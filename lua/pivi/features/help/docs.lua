-- The tool nvim_help.
local tags = require("pivi.features.help.tags")
local text = require("pivi.base.text")

local M = {}

local MAX_TAG_BYTES = 200
local MAX_LINES = 150
local MAX_BYTES = 12000
-- Tags are often a few lines apart within one subject, so the next tag ends a section only after this many.
local ENOUGH_LINES = 30

---@param lines string[]
---@param tag string
---@return integer? first
---@return integer last
local function section_of(lines, tag)
  local defined = tags.defined_in(lines)
  local first = defined[tag]
  if not first then
    return nil, 0
  end
  local last = math.min(first + MAX_LINES - 1, #lines)
  for _, number in pairs(defined) do
    last = number >= first + ENOUGH_LINES and math.min(last, number - 1) or last
  end
  for number = first + 2, last do
    if lines[number]:find("^=====") then
      return first, number - 1
    end
  end
  return first, last
end

---@param args {tag: string}
---@return string? result
---@return string? refusal
function M.look_up(args)
  local wanted = vim.trim(text.head(text.of(args.tag), MAX_TAG_BYTES))
  if wanted == "" then
    return nil, "Give a help tag, as after :help."
  end
  local index = tags.index()
  local tag = tags.resolve(index, wanted)
  if not tag then
    local near = tags.near(index, wanted)
    local advice = #near > 0 and "Near matches:\n" .. table.concat(near, "\n") or "None is near it."
    return nil, ("No help tag is named %s. %s"):format(wanted, advice)
  end
  local path = index[tag]
  local lines = tags.lines(path)
  local first, last = section_of(lines, tag)
  if not first then
    return nil, ("%s should be in %s, but was not found there."):format(tag, path)
  end
  local body = text.head(table.concat(lines, "\n", first, last), MAX_BYTES)
  last = first + text.line_count(body) - 1
  local more = last < #lines and ("\n[The file goes on: read it with offset %d.]"):format(last + 1) or ""
  return ("%s, lines %d-%d:\n%s%s"):format(path, first, last, body, more)
end

return M
