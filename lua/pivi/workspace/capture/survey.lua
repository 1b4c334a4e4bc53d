-- Finds the names in a project that may have changed since the last look. Names are relative to its root.
local paths = require("pivi.base.paths")
local projects = require("pivi.workspace.capture.project")
local threads = require("pivi.workspace.capture.thread")

local M = {}

local MAX_RULES_BYTES = 1024 * 1024

---@param stat? uv.fs_stat.result
---@return string? # changes whenever the file does
local function signature_of(stat)
  return stat
    and ("%.0f %d %d %d.%d %d.%d"):format(
      stat.ino,
      stat.mode,
      stat.size,
      stat.mtime.sec,
      stat.mtime.nsec,
      stat.ctime.sec,
      stat.ctime.nsec
    )
end

---@class pivi.Stat what a look needs of a `stat`, which is too large to keep for each file
---@field signature string
---@field type string
---@field mode integer
---@field size integer
---@field is_shared boolean it has other hard links
---@field born number milliseconds since 1970; 0 if the file system does not say
---@field changed number the same, for its last change of any kind

---The second result says that a folder on its way is closed to this user.
---@alias pivi.Looker fun(name: string): pivi.Stat?, true?

---@param time {sec: integer, nsec: integer}
---@return number
function M.milliseconds(time)
  return time.sec * 1000 + time.nsec / 1e6
end

---@param signature string
---@return {inode: string, mode: integer, size: integer}
function M.read_signature(signature)
  local inode, mode, size = signature:match("^(%d+) (%d+) (%d+)")
  return { inode = inode, mode = tonumber(mode), size = tonumber(size) }
end

---@param root string
---@return pivi.Looker # finds nothing behind a link
function M.looker(root)
  local is_real = {}
  return function(name)
    local path = root .. "/" .. name
    local folder = path:match("^(.*)/")
    if is_real[folder] == nil then
      is_real[folder] = vim.uv.fs_realpath(folder) == folder
    end
    threads.pause()
    local stat, _, code = vim.uv.fs_lstat(path)
    if code == "EACCES" then
      return nil, true
    end
    return is_real[folder]
        and stat
        and {
          signature = signature_of(stat),
          type = stat.type,
          mode = stat.mode,
          size = stat.size,
          is_shared = stat.nlink > 1,
          born = M.milliseconds(stat.birthtime),
          changed = M.milliseconds(stat.ctime),
        }
      or nil
  end
end

---@class pivi.Survey
---@field names table<string, true>
---@field ids table<string, string> of the held bytes, for those that git found changed
---@field bare table<string, true> folders in which no file was held
---@field lost_repositories string[]
---@field unveiled table<string, true> were ignored until their repository took them in
---@field gone_ignored table<string, string> ignored files that have gone, by the stems of their names
---@field outer_rules string changes with the ignore rules that are not in the project

---@class pivi.Repository
---@field index? string its path
---@field signature? string of that, when it was last read
---@field is_read? true

---@param prefix string
---@param names string[]
---@return string[]
local function with_prefix(prefix, names)
  return vim.tbl_map(function(name)
    return prefix .. name
  end, names)
end

---@param root string
---@param folder string with a slash at its end
---@return string # the start of it that names the innermost nested repository; "" if it is in none
local function repository_of(root, folder)
  while folder ~= "" and folder ~= "./" and not vim.uv.fs_lstat(root .. "/" .. folder .. ".git") do
    folder = folder:gsub("[^/]*/$", "")
  end
  return folder ~= "./" and folder or ""
end

---Git lists nothing inside a nested repository for a path that leads into it, so each is asked by itself.
---@param mirror pivi.Mirror
---@param survey pivi.Survey
---@param listed string[] as git gives them
local function add_listed(mirror, survey, listed)
  local root = mirror.project.root
  local by_repository = {}
  for _, name in ipairs(listed) do
    local folder = name:match("^(.*)/$")
    if not folder then
      survey.names[name] = true
    elseif not survey.bare[folder] then
      survey.bare[folder] = true
      local prefix = repository_of(root, name)
      by_repository[prefix] = by_repository[prefix] or {}
      table.insert(by_repository[prefix], name ~= prefix and name:sub(#prefix + 1) or "./")
    end
    threads.pause()
  end
  for prefix, folders in pairs(by_repository) do
    local repository = root .. "/" .. prefix
    if prefix ~= "" and not mirror.repositories[prefix] then
      mirror.repositories[prefix] = { index = projects.git_path(repository, "index") }
    end
    local inner = prefix == "" and mirror.blobs:list(folders) or mirror.blobs:list_repository(repository, folders)
    add_listed(mirror, survey, with_prefix(prefix, inner))
  end
end

---@param mirror pivi.Mirror
---@param prefix string of one of its repositories
---@return string[] # what that tracks, though the project's rules may ignore it
function M.tracked(mirror, prefix)
  local index = mirror.repositories[prefix].index
  local nested = prefix ~= "" and mirror.project.root .. "/" .. prefix or nil
  return with_prefix(prefix, index and mirror.blobs:tracked(index, nested) or {})
end

---@param mirror pivi.Mirror
---@param survey pivi.Survey
local function add_tracked(mirror, survey)
  for prefix, repository in vim.spairs(mirror.repositories) do
    local signature = repository.index and signature_of(vim.uv.fs_stat(repository.index))
    if
      not vim.uv.fs_lstat(
        (prefix == "" and mirror.project.top .. "/" or mirror.project.root .. "/" .. prefix) .. ".git"
      )
    then
      mirror.repositories[prefix] = nil
      table.insert(survey.lost_repositories, prefix .. ".git")
    elseif signature ~= repository.signature then
      local is_known = repository.is_read
      repository.signature = signature
      for _, name in ipairs(M.tracked(mirror, prefix)) do
        if not (survey.names[name] or mirror.known[name]) then
          survey.names[name] = true
          survey.unveiled[name] = is_known
        end
      end
    end
    repository.is_read = true
  end
end

---@param mirror pivi.Mirror
---@param look pivi.Looker
---@return pivi.Survey
function M.of(mirror, look)
  local ids, others = mirror.blobs:compare()
  local survey = { names = {}, ids = ids, bare = {}, lost_repositories = {}, unveiled = {}, outer_rules = "" }
  survey.gone_ignored = mirror.ignored:take_gone()
  for _, path in ipairs(mirror.blobs.rule_files) do
    survey.outer_rules = survey.outer_rules .. (paths.read(path, MAX_RULES_BYTES) or "")
  end
  for _, names in ipairs({ ids, mirror.recent, mirror.unheld, mirror.overrides, mirror.kept }) do
    for name in pairs(names) do
      survey.names[name] = true
    end
  end
  for name in pairs(ids) do
    -- Git lists no folder that stands where it knows a file.
    others[#others + 1] = (look(name) or {}).type == "directory" and name .. "/" or nil
  end
  add_listed(mirror, survey, others)
  add_tracked(mirror, survey)
  survey.bare["."] = nil
  return survey
end

return M
