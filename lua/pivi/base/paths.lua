-- File names as Pi's command line takes them. A name is never expanded as a pattern or a variable.
local text = require("pivi.base.text")

local M = {}

---@param path string
---@param cwd string
---@return string # absolute
function M.resolve(path, cwd)
  if path == "~" or vim.startswith(path, "~/") then
    path = vim.uv.os_homedir() .. path:sub(2)
  elseif vim.startswith(path, "file://") then
    path = vim.uri_to_fname(path)
  elseif not vim.startswith(path, "/") then
    path = cwd .. "/" .. path
  end
  return vim.fs.normalize(path, { expand_env = false })
end

---@param path string
---@param cwd string
---@return string # relative, if it is under `cwd`
function M.shorten(path, cwd)
  return vim.startswith(path, cwd .. "/") and path:sub(#cwd + 2) or path
end

---@param path string it need not exist
---@return string # with no link in it
function M.real(path)
  return vim.uv.fs_realpath(path) or vim.fs.joinpath(M.real(vim.fs.dirname(path)), vim.fs.basename(path))
end

---@param path string
---@return string[] # it and the folders above it, as far as they do not exist
function M.missing(path)
  local missing = {}
  while not vim.uv.fs_stat(path) and path ~= vim.fs.dirname(path) do
    missing[#missing + 1] = path
    path = vim.fs.dirname(path)
  end
  return missing
end

---@param path string
---@return string? # a file or a link that stands where one of its folders should
function M.blocker(path)
  local folder = vim.fs.dirname(path)
  if vim.uv.fs_realpath(folder) == folder and vim.uv.fs_stat(folder).type == "directory" then
    return nil
  end
  return M.blocker(folder) or vim.uv.fs_lstat(folder) and folder or nil
end

---@param root string
---@param path string with no link in it
---@return string # as the user is told it
function M.label(root, path)
  return text.one_line(M.shorten(path, vim.uv.fs_realpath(root) or root), 500)
end

---@param path string
---@param limit integer the most bytes to accept
---@return string? content
---@return string? problem
function M.read(path, limit)
  local stat = vim.uv.fs_stat(path)
  if not stat or stat.type ~= "file" then
    return nil, stat and "is not a file" or "does not exist"
  elseif stat.size > limit then
    return nil, ("is larger than %d MB"):format(limit / 2 ^ 20)
  end
  local file = io.open(path, "rb")
  if not file then
    return nil, "cannot be read"
  end
  local content = file:read("*a")
  file:close()
  return content
end

return M
