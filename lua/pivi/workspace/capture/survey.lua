-- Finds the names in a project that may have changed since the last look. Names are relative to its root.
local projects = require("pivi.workspace.capture.project")
local threads = require("pivi.workspace.capture.thread")

local M = {}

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

---@alias pivi.Looker fun(name: string): pivi.Stat?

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
    local stat = is_real[folder] and vim.uv.fs_lstat(path) or nil
    return stat
      and {
        signature = signature_of(stat),
        type = stat.type,
        mode = stat.mode,
        size = stat.size,
        is_shared = stat.nlink > 1,
        born = M.milliseconds(stat.birthtime),
        changed = M.milliseconds(stat.ctime),
      }
  end
end

---@class pivi.Survey
---@field names table<string, true>
---@field ids table<string, string> of the held bytes, for those that git found changed
---@field bare table<string, true> folders in which no file was held
---@field lost_repositories string[]

---@class pivi.Repository
---@field index? string its path
---@field signature? string of that, when it was last read

---@param mirror pivi.Mirror
---@param survey pivi.Survey
---@param listed string[] as git gives them
local function add_listed(mirror, survey, listed)
  local root = mirror.project.root
  local plain = {}
  for _, name in ipairs(listed) do
    local folder = name:match("^(.*)/$")
    if not folder then
      survey.names[name] = true
    elseif not survey.bare[folder] then
      survey.bare[folder] = true
      if vim.uv.fs_lstat(root .. "/" .. name .. ".git") then
        mirror.repositories[name] = mirror.repositories[name]
          or { index = projects.git_path(root .. "/" .. folder, "index") }
        add_listed(
          mirror,
          survey,
          vim.tbl_map(function(inner)
            return name .. inner
          end, mirror.blobs:list_repository(root .. "/" .. folder))
        )
      else
        plain[#plain + 1] = name
      end
    end
    threads.pause()
  end
  if plain[1] then
    add_listed(mirror, survey, mirror.blobs:list(plain))
  end
end

---@param mirror pivi.Mirror
---@param prefix string of one of its repositories
---@return string[] # what that tracks, though the project's rules may ignore it
function M.tracked(mirror, prefix)
  return vim.tbl_map(function(name)
    return prefix .. name
  end, projects.tracked(mirror.project.root .. "/" .. prefix, prefix == ""))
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
      repository.signature = signature
      for _, name in ipairs(M.tracked(mirror, prefix)) do
        survey.names[name] = survey.names[name] or not mirror.known[name] or nil
      end
    end
  end
end

---@param mirror pivi.Mirror
---@param look pivi.Looker
---@return pivi.Survey
function M.of(mirror, look)
  local ids, others = mirror.blobs:compare()
  local survey = { names = {}, ids = ids, bare = {}, lost_repositories = {} }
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
