-- The list of `:Pi trail`.
local tools = require("pivi.ui.tools")
local trail = require("pivi.workspace.trail")

local M = {}

local CHANGING = { edit = true, write = true, nvim_rename = true }

---A restored call has no marks, so its stored line serves.
---@param workspace pivi.Workspace
---@param call pivi.Call
---@return pivi.Location[]
local function places_of(workspace, call)
  local places = trail.places(workspace, call.id)
  return places[1] and places or tools.locations(call, workspace.root)
end

---@param session pivi.Session
---@return pivi.Location[] # oldest first
function M.list(session)
  local conversation = session.live.conversation
  local list = {}
  for index = conversation.first, conversation.last do
    local call = conversation.entries[index] --[[@as pivi.Call]]
    if CHANGING[call.name] and call.state == "done" then
      local name, _, outcome = tools.header(call)
      for _, place in ipairs(places_of(session.workspace, call)) do
        place.text = name .. " " .. outcome
        list[#list + 1] = place
      end
    end
  end
  return list
end

return M
