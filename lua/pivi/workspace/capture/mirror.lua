-- A private copy of a project as it was at the last look, so that the bytes from before a change can still be had.
-- It is no history: what a call changed goes to the record of changes, and the copy ends with its sessions.
local blobs = require("pivi.workspace.capture.blobs")
local buffers = require("pivi.workspace.buffers")
local clock = require("pivi.base.clock")
local findings = require("pivi.workspace.capture.findings")
local folders = require("pivi.workspace.capture.folders")
local git = require("pivi.workspace.capture.git")
local ignored_files = require("pivi.workspace.capture.ignored")
local projects = require("pivi.workspace.capture.project")
local surveys = require("pivi.workspace.capture.survey")
local threads = require("pivi.workspace.capture.thread")

local M = {}

M.MAX_BYTES = 1024 * 1024 * 1024
-- Git compares whole seconds, and a file system's clock lags a little.
local RECENT_MS = 2000

---@class pivi.Mirror
---@field project pivi.Project
---@field blobs pivi.Blobs
---@field folders pivi.Folders
---@field ignored pivi.Ignored
---@field repositories table<string, pivi.Repository> by the start of their files' names
---@field known table<string, string> each file's signature
---@field recent table<string, true> changed so shortly before the last look that git may miss another change
---@field unheld table<string, string> known files that have no copy, with the reason
---@field overrides table<string, {state?: pivi.FileState}> what a file was, where its copy may be older or newer
---@field kept table<string, true> followed though git ignores them
---@field removed_inodes table<string, true> of the files that the last look found a call to have removed
---@field outer_rules? string as the last look found them
---@field looked_at number when the last look began
---@field added_bytes integer since the first copy; none is ever taken out
---@field private count integer
---@field private bytes integer
local Mirror = {}
Mirror.__index = Mirror

---@class pivi.Difference a file that is not as it was at the last look
---@field name string
---@field stat? pivi.Stat none if it is gone
---@field old? {inode: string, mode: integer, size: integer} none if it is new
---@field id? string of its old bytes, if git has found it changed
---@field unheld? string why its new ones get no copy

---@param folder string where to keep it
---@param project pivi.Project
---@return pivi.Mirror # empty until its first look
function M.create(folder, project)
  if projects.is_home(project.root) then
    git.refuse("the home folder is no project", true)
  end
  local is_repository = vim.uv.fs_lstat(project.top .. "/.git") ~= nil
  if is_repository and project.root == project.top and projects.is_huge(project.top) then
    git.refuse(("the project has over %d files"):format(projects.MAX_FILES))
  end
  return setmetatable({
    project = project,
    blobs = blobs.create(folder, project),
    folders = folders.new(project.root),
    ignored = ignored_files.new(project.root, {}),
    repositories = { [""] = is_repository and { index = projects.git_path(project.top, "index") } or nil },
    known = {},
    recent = {},
    unheld = {},
    overrides = {},
    kept = {},
    removed_inodes = {},
    looked_at = 0,
    added_bytes = 0,
    count = 0,
    bytes = 0,
  }, Mirror)
end

---@private
---@param path string
---@return string? # nil if it is outside, or among git's own files
function Mirror:name_of(path)
  local name = vim.startswith(path, self.project.root .. "/") and path:sub(#self.project.root + 2)
  return name and not ("/" .. name .. "/"):find("/.git/", 1, true) and name or nil
end

---Follows a file from the next look on, even if git ignores it.
---@param path string
function Mirror:keep(path)
  local name = self:name_of(path)
  if name then
    self.kept[name] = true
  end
end

---@param path string
---@return boolean
function Mirror:knows(path)
  return self.known[self:name_of(path)] ~= nil
end

---@param path string that it knows, or that the last look found changed
---@param state? pivi.FileState what the next look is to start from
function Mirror:override(path, state)
  self.overrides[assert(self:name_of(path))] = { state = state }
end

---@private
---@param name string
---@param stat? pivi.Stat
---@return pivi.Difference
function Mirror:difference(name, stat)
  local difference = { name = name, stat = stat, old = self.known[name] and surveys.read_signature(self.known[name]) }
  if stat and stat.type == "file" then
    difference.unheld = buffers.too_large(stat.size)
      or not vim.uv.fs_access(self.project.root .. "/" .. name, "R") and "cannot be read"
      or nil
  end
  return difference
end

---@private
---@param differences pivi.Difference[]
function Mirror:check_limits(differences)
  local added = 0
  for _, difference in ipairs(differences) do
    local size = difference.stat and not difference.unheld and difference.stat.size or 0
    added = added + size
    self.count = self.count + (difference.stat and 1 or 0) - (difference.old and 1 or 0)
    self.bytes = self.bytes + size - (difference.old and not self.unheld[difference.name] and difference.old.size or 0)
    threads.pause()
  end
  self.added_bytes = self.added_bytes + (self.looked_at > 0 and added or 0)
  if self.count > projects.MAX_FILES then
    git.refuse(("the project has over %d files"):format(projects.MAX_FILES))
  elseif self.bytes > M.MAX_BYTES then
    git.refuse(("the project has over %d MB"):format(M.MAX_BYTES / 2 ^ 20))
  elseif not self.blobs:has_room(added) then
    git.refuse("the disk has no room for a copy of the project")
  end
end

---@private
---@param differences pivi.Difference[]
function Mirror:take_in(differences)
  local dropped = {}
  local taken = {}
  for _, difference in ipairs(differences) do
    local name = difference.name
    local signature = difference.stat and difference.stat.signature
    local is_held = difference.stat and not difference.unheld
    if difference.id or signature ~= self.known[name] then
      -- Git would pass over a file in which it sees no change.
      dropped[#dropped + 1] = difference.old and not (is_held and difference.id) and name or nil
      taken[#taken + 1] = is_held and name or nil
    end
    self.known[name] = signature
    self.unheld[name] = difference.unheld
    self.recent[name] = difference.stat and difference.stat.changed > self.looked_at - RECENT_MS or nil
    threads.pause()
  end
  self.blobs:update(dropped, taken)
end

---Lets go of the files that changed rules ignore.
---@private
function Mirror:drop_ignored()
  local ignored = self.blobs:ignored()
  local tracked = {}
  for prefix in pairs(ignored[1] and self.repositories or {}) do
    for _, name in ipairs(surveys.tracked(self, prefix)) do
      tracked[name] = true
    end
  end
  local gone = {}
  for _, name in ipairs(ignored) do
    gone[#gone + 1] = not (tracked[name] or self.kept[name]) and self:difference(name) or nil
  end
  self:check_limits(gone)
  self:take_in(gone)
end

function Mirror:note_ignored()
  self.ignored = ignored_files.new(self.project.root, self.blobs:list_ignored())
end

---@class pivi.Looking
---@field wanted boolean the changes are to be told, and not only taken in
---@field also table<string, any> paths whose old state is wanted, changed or not
---@field is_own fun(path: string): boolean whether it belongs to the editor or to Pi
---@field found fun(findings: pivi.Findings) called before the copy is brought up to date, which no result has to wait for

---@private
---@param survey pivi.Survey
---@param look pivi.Looker
---@param looking pivi.Looking
---@param begun number
---@return pivi.Difference[]
function Mirror:differences(survey, look, looking, begun)
  local differences = {}
  for path in pairs(looking.also) do
    local name = self:name_of(path)
    if name and self.known[name] then
      survey.names[name] = true
    end
  end
  for name in pairs(survey.names) do
    local path = self.project.root .. "/" .. name
    local stat, is_hidden = look(name)
    stat = stat and (stat.type == "file" or stat.type == "link") and not looking.is_own(path) and stat or nil
    if is_hidden then
      -- It is as it was, for all that can be known.
      self.recent[name] = self.known[name] and true or nil
    elseif
      (stat and stat.signature) ~= self.known[name]
      or survey.ids[name]
      or self.overrides[name]
      or looking.also[path]
    then
      differences[#differences + 1] = self:difference(name, stat)
      differences[#differences].id = survey.ids[name]
    elseif stat and stat.changed <= begun - RECENT_MS then
      self.recent[name] = nil
    end
  end
  return differences
end

---@param looking pivi.Looking
function Mirror:look(looking)
  local begun = clock.now()
  local is_first = self.looked_at == 0
  local root = self.project.root
  local look = surveys.looker(root)
  local survey = surveys.of(self, look)
  if is_first and vim.tbl_count(survey.names) > projects.MAX_FILES then
    git.refuse(("the project has over %d files"):format(projects.MAX_FILES), true)
  end
  local differences = self:differences(survey, look, looking, begun)
  self:check_limits(differences)
  local found = findings.of(self, differences, survey, looking)
  local names = {}
  local has_new_rules = self.outer_rules ~= survey.outer_rules
  for position, difference in ipairs(differences) do
    names[position] = difference.name
    has_new_rules = has_new_rules or findings.holds_rules(difference.name)
    threads.pause()
  end
  local folder_steps = self.folders:update(names, survey.bare, look)
  if looking.wanted then
    findings.add_rest(found, root, folder_steps, survey.lost_repositories)
  end
  self.outer_rules = survey.outer_rules
  self.looked_at = begun
  self.overrides = {}
  self.removed_inodes = {}
  looking.found(found)
  self:take_in(differences)
  for _, difference in ipairs(looking.wanted and differences or {}) do
    local name = difference.name
    local change = found.changes[root .. "/" .. name]
    if change and difference.old and not difference.stat then
      self.removed_inodes[difference.old.inode] = true
    end
    -- Git may have read it after one more change.
    if change and (look(name) or {}).signature ~= self.known[name] then
      self.overrides[name] = self.overrides[name] or { state = change.to }
    end
  end
  if is_first then
    self:note_ignored()
  elseif has_new_rules then
    self:drop_ignored()
  end
end

return M
