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
---@field watches table<string, pivi.Watch> the calls that are yet to be told what they changed, by id
---@field taken_back string[] the places at which the user has taken changes back, for the model
local Workspace = {}
Workspace.__index = Workspace

---@class pivi.WorkspaceCaller: pivi.Caller
---@field workspace pivi.Workspace

---@param root string
---@param identify pivi.Identify
---@return pivi.Workspace
function M.new(root, identify)
  return setmetatable({
    root = root,
    baselines = baseline.new(),
    attached = {},
    trail = {},
    store = store.new(identify),
    watches = {},
    taken_back = {},
  }, Workspace)
end

---@param root string
function Workspace:move_to(root)
  self.root = root
end

return M
