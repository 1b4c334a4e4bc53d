-- A private git folder whose index and objects hold the project's files byte for byte. It has no commit, and none of
-- the user's settings, so no filter, hook or line end conversion runs.
local git = require("pivi.workspace.capture.git")
local paths = require("pivi.base.paths")
local projects = require("pivi.workspace.capture.project")
local safe_write = require("pivi.workspace.safe_write")

local M = {}

local FOLDER_MODE = tonumber("700", 8)
local FILE_MODE = tonumber("600", 8)
local LISTING_LIMIT_MS = 15000
-- From this many files on they go into one pack, which is small and quick to remove.
local PACKED_FILES = 200
local FIRST_GIT_THAT_PACKS_THEM = "2.37.0"
local MAX_NAMED_PATHS = 200
-- Neovim's own swap and undo files, for a user who keeps them beside each file.
local EDITORS_FILES = { "--exclude=.*.sw[a-p]", "--exclude=.*.un~" }
local SETTINGS = {
  "core.fileMode=true",
  "core.symlinks=true",
  "core.protectNTFS=false",
  -- The rest is for speed: nothing here has to outlast a crash.
  "core.compression=1",
  "core.fsync=none",
  "core.splitIndex=true",
  "index.version=4",
}

---@class pivi.Blobs
---@field rule_files string[] the ignore rules that are not in the project
---@field private folder string
---@field private project pivi.Project
---@field private settings string[]
---@field private can_pack boolean
local Blobs = {}
Blobs.__index = Blobs

---@param path string
---@param content string
local function write(path, content)
  for folder in vim.iter(paths.missing(vim.fs.dirname(path))):rev() do
    vim.uv.fs_mkdir(folder, FOLDER_MODE)
  end
  local code = safe_write.create(path, content, FILE_MODE)
  if code then
    git.refuse(("no copy of the project could be made (%s)"):format(code))
  end
end

---@param folder string that does not exist yet
---@param project pivi.Project
---@return pivi.Blobs
function M.create(folder, project)
  write(folder .. "/info/attributes", "* -text -filter -ident -working-tree-encoding\n")
  local is_repository = vim.uv.fs_lstat(project.top .. "/.git") ~= nil
  local env = { GIT_DIR = folder, HOME = folder, GIT_CONFIG_NOSYSTEM = "1" }
  env.GIT_DEFAULT_HASH = is_repository and projects.hash_of(project.top) or nil
  local _, version = git.run(
    { "init", "--quiet", "--bare", "--template=", cwd = project.root, env = env },
    { "version", cwd = project.root, env = env }
  )
  local local_ignores = is_repository and projects.git_path(project.top, "info/exclude") or nil
  local global_ignores = projects.global_ignores(project.root)
  if local_ignores then
    vim.uv.fs_symlink(local_ignores, folder .. "/info/exclude")
  end
  local settings = { "-c", "core.excludesFile=" .. global_ignores }
  for _, setting in ipairs(SETTINGS) do
    vim.list_extend(settings, { "-c", setting })
  end
  local can_pack = vim.version.ge(version:match("%d+%.%d+") .. ".0", FIRST_GIT_THAT_PACKS_THEM)
  local rule_files = { global_ignores, local_ignores }
  return setmetatable(
    { folder = folder, project = project, settings = settings, can_pack = can_pack, rule_files = rule_files },
    Blobs
  )
end

---@private
---@param run table as a `pivi.GitRun`, with no folder
---@param apart? string another work tree, to look at with no index
---@return pivi.GitRun
function Blobs:command(run, apart)
  for position, word in ipairs(self.settings) do
    table.insert(run, position, word)
  end
  run.cwd = apart or self.project.root
  run.env = {
    GIT_DIR = self.folder,
    GIT_WORK_TREE = apart or self.project.top,
    GIT_INDEX_FILE = (apart or run.no_index) and self.folder .. "/no-index" or nil,
    GIT_CONFIG_NOSYSTEM = "1",
    HOME = self.folder,
    -- Without this, glibc gives zlib's buffers back to the system after each file.
    MALLOC_TRIM_THRESHOLD_ = "8388608",
  }
  return run
end

---@param ... string
---@return table
local function listing(...)
  local run = { "ls-files", "-z", "--others", "--exclude-standard", limit_ms = LISTING_LIMIT_MS }
  return vim.list_extend(vim.list_extend(run, EDITORS_FILES), { ... })
end

---The two halves of `git status`, side by side. Paths are relative to the project's root.
---@return table<string, string> changed the id of the held bytes, for each file that looks different
---@return string[] others what it does not hold; a folder with nothing of its own in it comes as `name/`
function Blobs:compare()
  local differences, others =
    git.run(self:command({ "diff-files", "-z", "--raw", "--relative" }), self:command(listing("--directory")))
  local changed = {}
  local items = git.split(differences)
  for position = 1, #items, 2 do
    changed[items[position + 1]] = items[position]:match("^%S+ %S+ (%x+)")
  end
  return changed, git.split(others)
end

---@param folders string[] of which it holds nothing
---@return string[] # their files; a repository among them comes as `name/`
function Blobs:list(folders)
  local run = #folders > MAX_NAMED_PATHS and listing() or listing("--", unpack(folders))
  run.no_index = #folders <= MAX_NAMED_PATHS
  return git.split(folders[1] and git.run(self:command(run)) or "")
end

---@param repository string absolute, inside the project
---@param folders string[] in it; none for all of it
---@return string[] # their files, by its own rules and relative to it
function Blobs:list_repository(repository, folders)
  local run = #folders <= MAX_NAMED_PATHS and listing("--", unpack(folders)) or listing()
  return git.split(git.run(self:command(run, repository)))
end

---Reads a copy of a repository's index. Git does not ignore what that tracks, whatever the rules say.
---@param index string its path
---@param repository? string a nested one; with none it is the project's, and only what the rules ignore is given
---@return string[]
function Blobs:tracked(index, repository)
  local copies = self.folder .. "/copies"
  write(copies .. "/.keep", "")
  for name in vim.fs.dir(vim.fs.dirname(index)) do
    if name == vim.fs.basename(index) or vim.startswith(name, "sharedindex.") then
      vim.uv.fs_copyfile(vim.fs.dirname(index) .. "/" .. name, copies .. "/" .. name)
    end
  end
  local run = { "ls-files", "-z", "--cached", may_fail = true }
  self:command(vim.list_extend(run, repository and {} or { "--ignored", "--exclude-standard" }), repository)
  run.env.GIT_INDEX_FILE = copies .. "/" .. vim.fs.basename(index)
  local names = git.run(run)
  vim.fs.rm(copies, { recursive = true })
  return git.split(names)
end

---@return string[] # the files that it holds and that the rules now ignore
function Blobs:ignored()
  return git.split(git.run(self:command({ "ls-files", "-z", "--cached", "--ignored", "--exclude-standard" })))
end

---@return string[] # the ignored files that it does not hold; a folder with nothing else in it comes as `name/`
function Blobs:list_ignored()
  return git.split(git.run(self:command(listing("--ignored", "--directory"))))
end

---@param rules table<string, string> the text of each `.gitignore`, by its path
---@param names string[]
---@return string[] # those that these rules ignore
function Blobs:ignored_under(rules, names)
  local tree = self.folder .. "/rules"
  write(tree .. "/.keep", "")
  for name, content in pairs(rules) do
    write(tree .. "/" .. name, content)
  end
  local run = self:command({ "check-ignore", "-z", "--no-index", "--stdin", may_fail = true }, tree)
  run.plain_paths = true
  run.input = vim.tbl_map(function(name)
    return "./" .. name
  end, names)
  local ignored = git.run(run)
  vim.fs.rm(tree, { recursive = true })
  return git.split((("\0" .. ignored):gsub("%z%./", "\0"):sub(2)))
end

---@param names string[]
---@return table<string, string> # the id of each that it holds, and maybe of others
function Blobs:ids(names)
  local ids = {}
  local run = vim.list_extend({ "ls-files", "-z", "--stage", "--" }, #names <= MAX_NAMED_PATHS and names or {})
  for _, line in ipairs(git.split(names[1] and git.run(self:command(run)) or "")) do
    local id, name = line:match("^%d+ (%x+) %d\t(.*)$")
    ids[name] = id
  end
  return ids
end

---@param ids table<string, string>
---@return table<string, string> # the bytes, by the same keys
function Blobs:read(ids)
  local names = vim.tbl_keys(ids)
  local input = vim.tbl_map(function(name)
    return ids[name]
  end, names)
  local output = names[1] and git.run(self:command({ "cat-file", "--batch", input = input, lines = true })) or ""
  local found = {}
  local position = 1
  for _, name in ipairs(names) do
    local size, start = output:match("^%x+ blob (%d+)\n()", position)
    if not size then
      git.refuse("the copy of the project is damaged")
    end
    found[name] = output:sub(start, start + size - 1)
    position = start + size + 1
  end
  return found
end

---@param bytes integer
---@return boolean # whether as much again would be left for the user
function Blobs:has_room(bytes)
  local space = vim.uv.fs_statfs(self.folder)
  return not space or space.bavail * space.bsize >= 2 * bytes
end

---@param dropped string[] to hold no longer
---@param taken string[] to hold as they are now
function Blobs:update(dropped, taken)
  if dropped[1] then
    git.run(self:command({ "update-index", "-z", "--force-remove", "--stdin", input = dropped }))
  end
  if taken[1] then
    local packing = self.can_pack and #taken >= PACKED_FILES and { "-c", "core.bigFileThreshold=0" } or {}
    local run = vim.list_extend(packing, { "update-index", "-z", "--add", "--remove", "--replace", "--stdin" })
    run.input = taken
    git.run(self:command(run))
  end
end

return M
