-- The files that one agent works on: their root, and what the editor knows of that agent's dealings with them.
local baseline = require("pivi.workspace.baseline")
local store = require("pivi.workspace.checkpoints.store")

local M = {}

---@class pivi.Workspace
---@field root string the folder in which Pi works
---@field baselines pivi.Baselines
---@field attached table<string, string> for each file that was attached to a message, the digest of that text
---@field trail table<string, {buf: integer, mark: integer}[]> the places that each call changed
---@field store pivi.ChangeStore

---@class pivi.WorkspaceCaller: pivi.Caller
---@field workspace pivi.Workspace

---@param root string
---@param identify pivi.Identify
---@return pivi.Workspace
function M.new(root, identify)
  return { root = root, baselines = baseline.new(), attached = {}, trail = {}, store = store.new(identify) }
end

return M
