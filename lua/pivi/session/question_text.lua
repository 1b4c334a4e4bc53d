-- What a question says: in full, and for the places that take one line.
local text = require("pivi.base.text")

local M = {}

-- What pickers show of a title or an item before they cut it.
local SURE_CELLS = 44
local MAX_TITLE_BYTES = 200

---@class pivi.Wording
---@field asker string the session, and the time that is left
---@field lines string[] all of the text
---@field title string the session and the start of the text, in one line
---@field brief boolean any picker shows all of it

---Only colours go. Any other control stays for Neovim to spell out, since it may hide a part of a command.
---@param words any
---@return string
local function uncoloured(words)
  return (text.of(words):gsub("\27%[[%d;:]*m", ""):gsub("\r\n", "\n"))
end

---@param request table
---@return string
local function text_of(request)
  local hint = uncoloured(request.placeholder)
  local whole = uncoloured(request.title) .. (hint ~= "" and (" (%s)"):format(hint) or "")
  return vim.trim(whole .. "\n" .. uncoloured(request.message))
end

---@param words string
---@param bytes integer
---@return string
local function in_one_line(words, bytes)
  local start = text.head(words, bytes * 2):gsub("\27", "^["):gsub("\n%s*", " ", 1)
  return text.one_line(start, bytes)
end

---@param session pivi.Session
---@return string
function M.asker(session)
  local name = not session.agent.title and session.info.name
  return name and ("%s (%s)"):format(session.label, text.one_line(name, 60)) or session.label
end

---@param request table
---@return string
function M.summary(request)
  return in_one_line(text_of(request), MAX_TITLE_BYTES)
end

---@param option any
---@return string
function M.label(option)
  return text.one_line(tostring(option), 1000)
end

---@param request table
---@return any[]? # nil if it asks for text
function M.options(request)
  return request.method == "confirm" and { "Yes", "No" } or request.method == "select" and request.options or nil
end

---@param words string
---@return boolean
local function is_short(words)
  return #words <= MAX_TITLE_BYTES and not words:find("%c") and vim.api.nvim_strwidth(words) <= SURE_CELLS
end

---@param session pivi.Session
---@param request table
---@param left_ms? number
---@return pivi.Wording
function M.wording(session, request, left_ms)
  local limit = left_ms and (" (%.0f s)"):format(math.ceil(left_ms / 1000)) or ""
  local words = text_of(request)
  local asker = M.asker(session)
  local lines = text.lines(words)
  local title = ("%s: %s%s"):format(asker, M.summary(request), limit)
  local brief = is_short(title) and is_short((words:gsub("\n", " ", 1)))
  local options = vim.tbl_map(function(option)
    return uncoloured(tostring(option))
  end, M.options(request) or {})
  if not vim.iter(options):all(is_short) then
    brief = false
    lines[#lines + 1] = ""
    for position, option in ipairs(options) do
      text.lines(("%d: %s"):format(position, option), lines)
    end
  end
  return { asker = asker .. " asks" .. limit, lines = lines, title = title, brief = brief }
end

return M
