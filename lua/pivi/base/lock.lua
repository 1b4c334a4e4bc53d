-- Locks between editors. The system frees one when its editor ends, in whatever way.
local paths = require("pivi.base.paths")

local M = {}

local FOLDER_MODE = tonumber("700", 8)
local FILE_MODE = tonumber("600", 8)
local EXCLUSIVE = 2
local AT_ONCE = 4
local WOULD_BLOCK = -vim.tbl_get(vim.uv, "errno", "EAGAIN")
local MAX_BYTES = 64
local DAY = 24 * 60 * 60

-- Neovim has no call for flock(2), and only a build with LuaJIT can reach it.
local has_ffi, ffi = pcall(require, "ffi")
if has_ffi then
  ffi.cdef("int flock(int fd, int operation);")
end

---@type table<string, integer> this editor's, by path
local descriptors = {}

---Beside `stdpath("state")`, since editors with different values of $NVIM_APPNAME share Pi's sessions.
---@return string
local function folder()
  return (vim.env.XDG_STATE_HOME or vim.uv.os_homedir() .. "/.local/state") .. "/pivi/locks"
end

---@param fd integer
---@param holder? integer the process that the file names
---@return boolean # whether it is this editor's now
local function seize(fd, holder)
  if has_ffi and ffi.C.flock(fd, EXCLUSIVE + AT_ONCE) == 0 then
    return true
  elseif has_ffi and ffi.errno() == WOULD_BLOCK then
    return false
  end
  -- This build or this file system has no locks.
  return not holder or holder == vim.uv.os_getpid() or vim.uv.kill(holder, 0) ~= 0
end

---@param path string
local function release(path)
  if descriptors[path] then
    vim.uv.fs_unlink(path)
    vim.uv.fs_close(descriptors[path])
    descriptors[path] = nil
  end
end

---@param path string
---@return fun()? release
---@return integer? holder
local function take(path)
  if descriptors[path] then
    return nil, vim.uv.os_getpid()
  end
  local fd = vim.uv.fs_open(path, "a", FILE_MODE)
  if not fd then
    -- A state folder that cannot be written must not keep anyone from working.
    return function() end
  end
  local holder = tonumber((paths.read(path, MAX_BYTES) or ""):match("^1 (%d+)\n"))
  local seized = seize(fd, holder)
  if seized and vim.uv.fs_fstat(fd).ino == (vim.uv.fs_stat(path) or {}).ino then
    vim.uv.fs_ftruncate(fd, 0)
    vim.uv.fs_write(fd, ("1 %d\n"):format(vim.uv.os_getpid()))
    descriptors[path] = fd
    return function()
      release(path)
    end
  end
  vim.uv.fs_close(fd)
  if seized then
    -- Its holder removed the file just as it was opened here.
    return take(path)
  end
  return nil, holder
end

---@param name string any text
---@return fun()? release nil if it is held already, even by this editor
---@return integer? holder the id of that process
function M.take(name)
  pcall(vim.fn.mkdir, folder(), "p", FOLDER_MODE)
  return take(("%s/%s"):format(folder(), vim.fn.sha256(name):sub(1, 32)))
end

function M.release_all()
  vim.tbl_map(release, vim.tbl_keys(descriptors))
end

---Removes the files that killed editors have left. A young one is spared, as another editor may be about to take it.
function M.sweep()
  for name in vim.fs.dir(folder()) do
    local path = folder() .. "/" .. name
    local stat = vim.uv.fs_stat(path)
    if stat and os.time() - stat.mtime.sec > DAY and not descriptors[path] and take(path) then
      release(path)
    end
  end
end

return M
