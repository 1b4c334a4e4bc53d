-- Turns the files that differ into steps with their bytes, and says why where it cannot.
local buffers = require("pivi.workspace.buffers")
local clock = require("pivi.base.clock")
local ignored_files = require("pivi.workspace.capture.ignored")
local paths = require("pivi.base.paths")
local states = require("pivi.workspace.file_state")
local surveys = require("pivi.workspace.capture.survey")
local text = require("pivi.base.text")
local threads = require("pivi.workspace.capture.thread")

local M = {}

M.MAX_FILES = 10000
M.MAX_BYTES = 64 * 1024 * 1024
-- A file system's clock is this much behind the editor's at most.
M.CLOCK_LAG_MS = 20
local FROM_OUTSIDE = "came from outside of what is captured"
local FILE_KIND = tonumber("10000", 8)
local LINK_KIND = tonumber("12", 8)

---@class pivi.Noticed
---@field from? pivi.FileState
---@field to? pivi.FileState
---@field time number of its last change, as far as the disk tells

---@class pivi.Findings
---@field changes table<string, pivi.Noticed> by path
---@field gaps {path: string, time: number, cause: string}[] changes that are not among them

---@param path string
---@return number
local function changed_at(path)
  local stat = vim.uv.fs_lstat(path) or vim.uv.fs_lstat(vim.fs.dirname(path))
  return stat and surveys.milliseconds(stat.ctime) or clock.now()
end

---@param found pivi.Findings
---@param root string
---@param name string
---@param cause string to follow its name
local function add_gap(found, root, name, cause)
  local path = root .. "/" .. name
  table.insert(found.gaps, { path = path, time = changed_at(path), cause = text.one_line(name) .. " " .. cause })
end

---@param name string
---@return boolean
function M.holds_rules(name)
  return name == ".gitignore" or vim.endswith(name, "/.gitignore")
end

---@param mirror pivi.Mirror
---@param differences pivi.Difference[]
---@return table<string, string> # the old bytes of those that it holds, by name
local function old_bytes(mirror, differences)
  local unnamed = {}
  local ids = {}
  for _, difference in ipairs(differences) do
    unnamed[#unnamed + 1] = difference.old and not difference.id and difference.name or nil
  end
  local named = mirror.blobs:ids(unnamed)
  for _, difference in ipairs(differences) do
    ids[difference.name] = difference.old and (difference.id or named[difference.name]) or nil
  end
  return mirror.blobs:read(ids)
end

---A file that comes to light because the rules have changed is not new, and a rewind must not remove it.
---@param mirror pivi.Mirror
---@param differences pivi.Difference[]
---@return table<string, true> # the names of those that the old rules ignored
local function formerly_ignored(mirror, differences)
  local changed_rules = {}
  local new = {}
  for _, difference in ipairs(differences) do
    changed_rules[#changed_rules + 1] = M.holds_rules(difference.name) and difference or nil
    new[#new + 1] = not (difference.old or mirror.kept[difference.name]) and difference.name or nil
  end
  if not (changed_rules[1] and new[1]) then
    return {}
  end
  local rules = old_bytes(mirror, changed_rules)
  for name in pairs(mirror.known) do
    if not rules[name] and M.holds_rules(name) then
      rules[name] = paths.read(mirror.project.root .. "/" .. name, buffers.MAX_BYTES)
    end
    threads.pause()
  end
  local ignored = {}
  for _, name in ipairs(mirror.blobs:ignored_under(rules, new)) do
    ignored[name] = true
  end
  return ignored
end

---@param mirror pivi.Mirror
---@param differences pivi.Difference[]
---@param survey pivi.Survey
---@return fun(difference: pivi.Difference, stat: pivi.Stat): string? # why a file that is new here may not be new
local function doubter(mirror, differences, survey)
  local ignored = formerly_ignored(mirror, differences)
  local known_inodes = {}
  for _, difference in ipairs(differences) do
    known_inodes[difference.old and difference.old.inode or ""] = true
  end
  local is_complete = false
  ---A look while another call runs may see only one end of a move.
  ---@param inode string
  ---@return boolean
  local function was_captured(inode)
    if not (known_inodes[inode] or is_complete) then
      is_complete = true
      for _, signature in pairs(mirror.known) do
        known_inodes[surveys.read_signature(signature).inode] = true
        threads.pause()
      end
    end
    return known_inodes[inode] or mirror.removed_inodes[inode]
  end
  return function(difference, stat)
    local name = difference.name
    if ignored[name] or survey.unveiled[name] or survey.outer_rules ~= mirror.outer_rules then
      return "may have been there before, where git ignored it"
    elseif mirror.folders:hid(name) then
      return "is in a folder that could not be read"
    end
    local is_old = stat.born > 0 and stat.born < mirror.looked_at - M.CLOCK_LAG_MS
    if is_old then
      return not (stat.is_shared or was_captured(surveys.read_signature(stat.signature).inode)) and FROM_OUTSIDE or nil
    end
    local source = survey.gone_ignored[ignored_files.stem(name)]
    if source and not mirror.known[source] then
      return ("may be all that is left of %s, which git ignored"):format(text.one_line(source))
    end
  end
end

---@param mirror pivi.Mirror
---@param differences pivi.Difference[]
---@param survey pivi.Survey
---@param found pivi.Findings gets the gaps
---@return pivi.Difference[] # those that a rewind could take back with no loss
local function without_gaps(mirror, differences, survey, found)
  local doubt_about = doubter(mirror, differences, survey)
  local kept = {}
  for _, difference in ipairs(differences) do
    local name = difference.name
    local stat = difference.stat
    local doubt = stat and not difference.old and doubt_about(difference, stat) or nil
    local cause = doubt or difference.unheld or mirror.unheld[name]
    -- It has only come to light, unless its whole folder was moved here.
    local is_untouched = stat
      and doubt
      and stat.changed < mirror.looked_at - M.CLOCK_LAG_MS
      and (doubt ~= FROM_OUTSIDE or mirror.folders:had_place_for(name))
    if cause and not is_untouched then
      add_gap(found, mirror.project.root, name, cause)
    end
    kept[#kept + 1] = not cause and (stat or difference.old) and difference or nil
    threads.pause()
  end
  return kept
end

---Changed and removed files come first: only of those are the old bytes lost otherwise.
---@param differences pivi.Difference[]
---@param root string
---@param found pivi.Findings gets the gap
---@return pivi.Difference[]
local function within_limits(differences, root, found)
  local kept = {}
  local bytes = 0
  for _, is_new in ipairs({ false, true }) do
    local group = vim.tbl_filter(function(difference)
      return not difference.old == is_new
    end, differences)
    for _, difference in ipairs(group) do
      bytes = bytes
        + math.max(difference.old and difference.old.size or 0, difference.stat and difference.stat.size or 0)
    end
    if #kept + #group > M.MAX_FILES or bytes > M.MAX_BYTES then
      local left = text.count(#differences - #kept, is_new and "new file" or "file")
      local cause = ("%s, past the limit of %d files or %d MB"):format(left, M.MAX_FILES, M.MAX_BYTES / 2 ^ 20)
      table.insert(found.gaps, { path = root, time = clock.now(), cause = cause })
      break
    end
    vim.list_extend(kept, group)
  end
  return kept
end

---@param mirror pivi.Mirror that has not taken the differences in yet
---@param differences pivi.Difference[]
---@param survey pivi.Survey
---@param looking pivi.Looking
---@return pivi.Findings
function M.of(mirror, differences, survey, looking)
  local root = mirror.project.root
  local found = { changes = {}, gaps = {} }
  if not looking.wanted then
    return found
  end
  differences = within_limits(without_gaps(mirror, differences, survey, found), root, found)
  local held = old_bytes(mirror, differences)
  for _, difference in ipairs(differences) do
    local path = root .. "/" .. difference.name
    local old = difference.old
    local stat = difference.stat
    local change = { time = changed_at(path), to = stat and states.read(path) }
    if mirror.overrides[difference.name] then
      change.from = mirror.overrides[difference.name].state
    elseif old and held[difference.name] then
      local is_link = math.floor(old.mode / FILE_KIND) == LINK_KIND
      change.from = { kind = is_link and "link" or "file", bytes = held[difference.name] }
      change.from.mode = not is_link and states.mode_of(old) or nil
    elseif old and stat then
      add_gap(found, root, difference.name, "has no copy from before")
      change = nil
    end
    if
      change
      and change.to
      and stat
      and old
      and stat.is_shared
      and surveys.read_signature(stat.signature).inode ~= old.inode
    then
      change.to.shared = true
    end
    found.changes[path] = change
    threads.pause()
  end
  return found
end

---@param found pivi.Findings
---@param root string
---@param folders table<string, pivi.Step> by name
---@param lost_repositories string[]
function M.add_rest(found, root, folders, lost_repositories)
  -- The folders of files that were past the limit are as many, and of no use.
  for name, step in pairs(vim.tbl_count(folders) <= M.MAX_FILES and folders or {}) do
    local path = root .. "/" .. name
    found.changes[path] = vim.tbl_extend("keep", found.changes[path] or { time = changed_at(path) }, step)
  end
  for _, name in ipairs(lost_repositories) do
    add_gap(found, root, name, "was removed or moved")
  end
end

return M
