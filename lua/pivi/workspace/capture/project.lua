-- Which folder a session's changes are captured in, and what its repositories say of it. They are only read, and
-- git is never run on their index: even a listing can write to `.git`, if that is sparse or split.
local git = require("pivi.workspace.capture.git")

local M = {}

M.MAX_FILES = 200000

---@class pivi.Project
---@field root string
---@field top string of the repository whose ignore rules count in it, or else the root

---@param path string
---@return boolean # whether it is the home folder, or holds it
function M.is_home(path)
  local home = vim.uv.fs_realpath(vim.uv.os_homedir() or "/") or "/"
  return path == "/" or vim.startswith(home .. "/", path .. "/")
end

---@param repository string
---@param name string
---@return string? path of that file of its `.git`; nil if git will not read the repository
function M.git_path(repository, name)
  local path = git.run({ "rev-parse", "--git-path", name, cwd = repository, may_fail = true }):gsub("\n$", "")
  return path ~= "" and (vim.startswith(path, "/") and path or repository .. "/" .. path) or nil
end

---@param repository string
---@return boolean # whether its index says at once that it has too many files
function M.is_huge(repository)
  local file = io.open(M.git_path(repository, "index") or "", "rb")
  local count = 0
  -- gitformat-index(5): four bytes of signature, four of version, and then the count.
  for _, byte in ipairs({ (file and file:read(12) or ""):byte(9, 12) }) do
    count = count * 256 + byte
  end
  if file then
    file:close()
  end
  return count > M.MAX_FILES
end

---A command can change any file of the repository that it runs in, so that is the project where it can be.
---@param cwd string
---@return pivi.Project
function M.of(cwd)
  cwd = vim.uv.fs_realpath(cwd) or cwd
  local top = vim.iter(vim.fs.parents(cwd .. "/.")):find(function(folder)
    return vim.uv.fs_lstat(folder .. "/.git") ~= nil
  end)
  if not top or top == cwd or M.is_home(top) then
    return { root = cwd, top = cwd }
  end
  local question =
    { "check-ignore", "--no-index", "./" .. cwd:sub(#top + 2), cwd = top, may_fail = true, plain_paths = true }
  if git.run(question) ~= "" then
    return { root = cwd, top = cwd }
  end
  return { root = M.is_huge(top) and cwd or top, top = top }
end

---@param root string
---@return string # the file of the user's own ignore rules
function M.global_ignores(root)
  local named =
    git.run({ "config", "--path", "--get", "core.excludesFile", cwd = root, may_fail = true }):gsub("\n$", "")
  local settings = vim.uv.os_getenv("XDG_CONFIG_HOME") or ""
  return named ~= "" and named or (settings ~= "" and settings or vim.uv.os_homedir() .. "/.config") .. "/git/ignore"
end

---@param repository string
---@return string # its name for hashes, such as "sha1"
function M.hash_of(repository)
  return git.run({ "rev-parse", "--show-object-format", cwd = repository, may_fail = true }):match("^sha%d+") or "sha1"
end

return M
