-- Follows a project's folders, of which git knows nothing.
local states = require("pivi.workspace.file_state")
local threads = require("pivi.workspace.capture.thread")

local M = {}

---@class pivi.Folders
---@field private root string
---@field private modes table<string, integer> by name
---@field private closed table<string, true> those that could not be listed at the last look
---@field private bare table<string, true> those that held no file at the last look
local Folders = {}
Folders.__index = Folders

---@param root string
---@return pivi.Folders
function M.new(root)
  return setmetatable({ root = root, modes = {}, closed = {}, bare = {} }, Folders)
end

---@param name string
---@return string?
local function parent_of(name)
  return name:match("^(.*)/")
end

---@param name string of a file
---@return boolean # whether its folder was there at the last look
function Folders:had_place_for(name)
  return self.modes[parent_of(name)] ~= nil or not parent_of(name)
end

---@param name string
---@return boolean # whether it is in a folder that could not be listed at the last look
function Folders:hid(name)
  local folder = parent_of(name)
  return folder ~= nil and (self.closed[folder] or self:hid(folder))
end

---@private
---@param name string
---@param except table<string, any>
---@param found string[] gets the folders in it that hold no file at any depth
---@return boolean # whether it is one itself
function Folders:find_empty(name, except, found)
  local is_empty = true
  local inner = {}
  for child, kind in vim.fs.dir(self.root .. "/" .. name) do
    inner[#inner + 1] = kind == "directory" and name .. "/" .. child or nil
    is_empty = is_empty and kind == "directory"
  end
  threads.pause()
  -- Below a folder that has only ignored files, nothing matters.
  for _, child in ipairs((is_empty or except[name]) and inner or {}) do
    local is_too = not except[child] and self:find_empty(child, except, found)
    found[#found + 1] = is_too and child or nil
    is_empty = is_empty and is_too
  end
  return is_empty
end

---@param changed string[] the files that differ from the last look
---@param bare table<string, true> the folders that hold none of the known files
---@param look pivi.Looker
---@return table<string, pivi.Step> # by name
function Folders:update(changed, bare, look)
  local steps = {}
  local seen = {}
  ---@param name? string
  ---@return nil
  local function check(name)
    if not name or seen[name] then
      return
    end
    seen[name] = true
    local stat, is_hidden = look(name)
    if is_hidden then
      return check(parent_of(name))
    end
    local old = self.modes[name]
    local mode = stat and stat.type == "directory" and states.mode_of(stat) or nil
    self.modes[name] = mode
    self.closed[name] = mode and not vim.uv.fs_access(self.root .. "/" .. name, "RX") or nil
    if not old ~= not mode then
      steps[name] = { [old and "from" or "to"] = { kind = "folder", bytes = "", mode = old or mode } }
    end
    check(parent_of(name))
  end
  for _, name in ipairs(changed) do
    check(parent_of(name))
    threads.pause()
  end
  for name in pairs(vim.tbl_extend("force", self.bare, bare)) do
    check(name)
  end
  local found = {}
  -- Git names only the topmost of the folders that hold no file.
  for name in pairs(bare) do
    self:find_empty(name, {}, found)
  end
  local any_gone = false
  for name, step in pairs(steps) do
    any_gone = any_gone or step.from ~= nil
    if step.to then
      self:find_empty(name, self.modes, found)
    end
  end
  for name in pairs(any_gone and self.modes or {}) do
    found[#found + 1] = vim.iter(vim.fs.parents(name)):any(function(above)
      return steps[above] and steps[above].from
    end) and name or nil
    threads.pause()
  end
  vim.tbl_map(check, found)
  self.bare = bare
  for _, name in ipairs(found) do
    self.bare[name] = self.modes[name] and true
  end
  return steps
end

return M
