-- Keeps a file whole, old or new, through a write that fails. Files are written in place, so links and modes stay.
local buffers = require("pivi.workspace.buffers")
local paths = require("pivi.base.paths")

local M = {}

local NO_ROOM = { ENOSPC = true, EDQUOT = true, EFBIG = true }
local TRIAL = ".pivi-XXXXXX"

---@param fd integer
---@param bytes string
---@return string? code of the error
local function fill(fd, bytes)
  local done = 0
  local code
  while done < #bytes and not code do
    local count, _, failure = vim.uv.fs_write(fd, bytes:sub(done + 1), done)
    done = done + (count or 0)
    code = failure
  end
  code = code or select(3, vim.uv.fs_ftruncate(fd, #bytes))
  return select(3, vim.uv.fs_close(fd)) or code
end

---@param path string of a file that exists
---@param bytes string
---@return string? code of the error
function M.overwrite(path, bytes)
  local fd, _, code = vim.uv.fs_open(path, "r+", 0)
  return fd and fill(fd, bytes) or code
end

---@param path string at which nothing is
---@param bytes string
---@param mode integer as far as the umask allows
---@param durably? boolean it is on the disk itself when this returns
---@return string? code of the error; nothing is there then either
function M.create(path, bytes, mode, durably)
  local flags = vim.uv.constants
  local fd, _, code =
    vim.uv.fs_open(path, flags.O_WRONLY + flags.O_CREAT + flags.O_EXCL + (durably and flags.O_SYNC or 0), mode)
  code = fd and fill(fd, bytes) or code
  if fd and code then
    vim.uv.fs_unlink(path)
  end
  return code
end

---A write begins by emptying its file, so the bytes are first tried beside it, in a file with no name.
---@param path string
---@param bytes string
---@return string? code of the error, if there is no room for them
function M.lacks_room(path, bytes)
  local real = vim.uv.fs_realpath(path)
  if not real then
    return nil
  end
  local fd, name, code = vim.uv.fs_mkstemp(vim.fs.dirname(real) .. "/" .. TRIAL)
  if fd then
    vim.uv.fs_unlink(name --[[@as string]])
    code = fill(fd, bytes)
  end
  return NO_ROOM[code] and code or nil
end

---Removes what `lacks_room` leaves if the editor is killed while its file still has a name.
---@param path string
function M.remove_trials(path)
  local folder = vim.fs.dirname(path)
  local pattern = "^" .. vim.pesc(TRIAL):gsub("X", "%%w") .. "$"
  for name in vim.fs.dir(folder) do
    local stat = name:find(pattern) and vim.uv.fs_lstat(folder .. "/" .. name)
    if stat and stat.size == 0 then
      vim.uv.fs_unlink(folder .. "/" .. name)
    end
  end
end

---@param path string about to be written
---@return fun(): boolean # makes it as it is now, and tells whether it could
function M.remember(path)
  local old = paths.read(path, buffers.MAX_BYTES)
  local missing = paths.missing(path)
  return function()
    if not missing[1] then
      return old ~= nil and (paths.read(path, #old) == old or not M.overwrite(path, old))
    end
    vim.uv.fs_unlink(vim.uv.fs_realpath(path) or "")
    for position = 2, #missing do
      vim.uv.fs_rmdir(missing[position])
    end
    return not vim.uv.fs_stat(path)
  end
end

return M
