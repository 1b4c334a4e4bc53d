-- The list of `:Pi trail`.
local changed = require("pivi.ui.tools.changed")
local paths = require("pivi.base.paths")
local tools = require("pivi.ui.tools")
local trail = require("pivi.workspace.trail")

local M = {}

local CHANGING = { edit = true, write = true, nvim_rename = true }

---A restored call has no marks, nor has a file with no buffer, so their stored lines serve.
---@param workspace pivi.Workspace
---@param call pivi.Call
---@return pivi.Location[]
local function places_of(workspace, call)
  local places = trail.places(workspace, call.id)
  local marked = {}
  for _, place in ipairs(places) do
    marked[paths.real(place.path)] = true
  end
  local is_edit = CHANGING[call.name] and call.state == "done"
  local stored = is_edit and not places[1] and tools.locations(call, workspace.root) or {}
  for _, place in ipairs(stored) do
    places[#places + 1] = place
    marked[paths.real(place.path)] = true
  end
  for _, place in ipairs(changed.locations(call, workspace.root)) do
    places[#places + 1] = not marked[paths.real(place.path)] and place or nil
  end
  return places
end

---@param session pivi.Session
---@return pivi.Location[] # oldest first
function M.list(session)
  local conversation = session.live.conversation
  local list = {}
  for index = conversation.first, conversation.last do
    local call = conversation.entries[index] --[[@as pivi.Call]]
    if CHANGING[call.name] and call.state == "done" or call.changes then
      local name, subject, outcome = tools.header(call)
      for _, place in ipairs(places_of(session.workspace, call)) do
        place.text = CHANGING[call.name] and name .. " " .. outcome
          or ("%s by %s %s"):format(place.text or "changed", name, subject)
        list[#list + 1] = place
      end
    end
  end
  return list
end

return M
