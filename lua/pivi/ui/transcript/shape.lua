-- The text of each kind of entry.
local entries = require("pivi.session.conversation.entries")
local styled = require("pivi.ui.styled")
local text = require("pivi.base.text")
local tools = require("pivi.ui.tools")

local M = {}

M.SEPARATOR = " · "

local MAX_INDENTS = 8

---@param entry pivi.Entry
---@return string? # the first line, for a kind that has one above its text
function M.title(entry)
  if entry.kind == "attachment" then
    ---@cast entry pivi.Attached
    local name = entry.image and vim.fs.basename(entry.name) or entry.name
    return text.one_line(name, 1000) .. M.SEPARATOR .. text.one_line(entry.about)
  end
  return entry.kind == "thinking" and "Thinking" or entry.title and text.one_line(entry.title)
end

---@param entry pivi.Entry|pivi.Call
---@param line integer within the entry
---@return string? # what is drawn in front of a nested call's line, and is no part of its text
function M.indent(entry, line)
  return entry.depth and ("  "):rep(math.min(entry.depth, MAX_INDENTS) - 1) .. (line == 1 and "↳ " or "  ")
end

---@param entry pivi.Entry|pivi.Call
---@return pivi.Styled[]? # its lines, if an extension has drawn them. No renderer knows that a result will not come.
function M.rendered(entry)
  local lines = entry.rendering and entry.rendering.lines
  return lines and lines[1] and entry.state ~= "unanswered" and lines or nil
end

---@param entry pivi.Entry|pivi.Call
---@return string[]
function M.lines(entry)
  local rendered = M.rendered(entry)
  if rendered then
    -- No renderer knows what its call did to files.
    return vim.list_extend(styled.texts(rendered), {
      entry.changes and tools.changes_line(entry --[[@as pivi.Call]]),
    })
  elseif (entry.kind == "attachment" or entry.custom) and entry.text == "" then
    return { M.title(entry) }
  elseif entry.kind ~= "call" then
    return text.lines(entries.current_text(entry), { M.title(entry) })
  end
  ---@cast entry pivi.Call
  local name, subject, outcome = tools.header(entry)
  local lines = { name .. (subject == "" and "" or " " .. subject) .. M.SEPARATOR .. outcome }
  local body = tools.body(entry)
  local is_said = entry.state == "failed" and body == tools.colour_outcome(entry)[1][1]
  return (body == "" or is_said) and lines or text.lines(body, lines)
end

---@param entry pivi.Entry|pivi.Call
---@return boolean
local function is_compact(entry)
  return entry.kind == "thinking" or (entry.kind == "call" and not entry.by_user)
end

---@param above pivi.Entry
---@param below pivi.Entry
---@return boolean # whether an empty line parts them
function M.gap(above, below)
  return below.kind ~= "attachment" and not (is_compact(above) and is_compact(below))
end

return M
