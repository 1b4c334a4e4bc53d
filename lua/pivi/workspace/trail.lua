-- The places that Pi changed. Extmarks carry them through later changes; after a restore the stored line serves.
local tools = require("pivi.ui.tools")

local M = {}

local MAX_PLACES_PER_CALL = 100
local CHANGING = { edit = true, write = true, nvim_rename = true }

local namespace = vim.api.nvim_create_namespace("pivi.trail")

---@type table<pivi.Session, table<string, {buf: integer, mark: integer}[]>>
local trails = setmetatable({}, { __mode = "k" })

---@param session pivi.Session
---@param call string its id
---@param buf integer
---@param hunks pivi.Hunk[]
function M.add(session, call, buf, hunks)
  trails[session] = trails[session] or {}
  local marks, last = trails[session][call] or {}, vim.api.nvim_buf_line_count(buf)
  for _, hunk in ipairs(vim.list_slice(hunks, 1, MAX_PLACES_PER_CALL - #marks)) do
    local line = hunk[4] == 0 and hunk[3] + 1 or hunk[3]
    marks[#marks + 1] =
      { buf = buf, mark = vim.api.nvim_buf_set_extmark(buf, namespace, math.min(line, last) - 1, 0, {}) }
  end
  trails[session][call] = marks
end

---@param session pivi.Session
---@param call pivi.Call
---@return pivi.Location[]
local function places_of(session, call)
  local places = {}
  for _, marked in ipairs((trails[session] or {})[call.id] or {}) do
    local row = vim.api.nvim_buf_is_loaded(marked.buf)
      and vim.api.nvim_buf_get_extmark_by_id(marked.buf, namespace, marked.mark, {})[1]
    places[#places + 1] = row and { path = vim.api.nvim_buf_get_name(marked.buf), line = row + 1 } or nil
  end
  return #places > 0 and places or tools.locations(call, session.cwd)
end

---@param session pivi.Session
---@return pivi.Location[] # oldest first
function M.list(session)
  local conversation, list = session.live.conversation, {}
  for index = conversation.first, conversation.last do
    local call = conversation.entries[index] --[[@as pivi.Call]]
    if CHANGING[call.name] and call.state == "done" then
      local name, _, outcome = tools.header(call)
      for _, place in ipairs(places_of(session, call)) do
        place.text = name .. " " .. outcome
        list[#list + 1] = place
      end
    end
  end
  return list
end

return M
