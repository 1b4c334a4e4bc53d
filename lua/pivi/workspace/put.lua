-- Gives one path an exact state, and its buffer the same text as one undo step. No save hook runs: it would change
-- the bytes that are to come back.
local buffers = require("pivi.workspace.buffers")
local contents = require("pivi.workspace.content")
local disk = require("pivi.workspace.disk")
local formats = require("pivi.workspace.file_format")
local patch = require("pivi.workspace.patch")
local paths = require("pivi.base.paths")
local safe_write = require("pivi.workspace.safe_write")
local save = require("pivi.workspace.save")
local saves = require("pivi.workspace.capture.saves")
local states = require("pivi.workspace.file_state")
local swap = require("pivi.workspace.swap")

local M = {}

local OWNER_WRITES = tonumber("200", 8)
local NEW_FILE_MODE = tonumber("666", 8)
local NEW_FOLDER_MODE = tonumber("777", 8)

-- A backup would move the file away for a moment, and leave a new one in the project.
local UNHOOKED =
  { eventignore = "BufWritePre,BufWritePost,BufWriteCmd", backup = false, writebackup = false, patchmode = "" }

---@param options table<string, any>
---@param action fun(): any, any
---@return any, any
local function with_options(options, action)
  local before = {}
  for name, value in pairs(options) do
    before[name] = vim.go[name]
    vim.go[name] = value
  end
  local ok, first, second = pcall(action)
  for name, value in pairs(before) do
    vim.go[name] = value
  end
  assert(ok, first)
  return first, second
end

---@param state pivi.FileState
---@return boolean
function M.is_writable(state)
  return not state.mode or state.mode % (2 * OWNER_WRITES) >= OWNER_WRITES
end

---Read anew, the buffer is that of a new file, and `u` has its text. A template for new files must not fill it.
---@param buf integer
local function empty(buf)
  local format = formats.of(buf)
  vim.api.nvim_buf_call(buf, function()
    local filetype = vim.bo.filetype
    with_options({ eventignore = "BufNewFile" }, function()
      swap.run_unasked("silent keepalt keepjumps edit!")
    end)
    pcall(vim.api.nvim_set_option_value, "filetype", filetype, { buf = buf })
  end)
  formats.give(buf, format)
  vim.b[buf].pivi_new = true
  vim.bo[buf].modified = false
  vim.bo[buf].buflisted = vim.fn.win_findbuf(buf)[1] ~= nil
end

---@param change pivi.FileChange
---@return boolean # whether something is at its path all the way
function M.is_in_place(change)
  local kind = change.stored and change.stored.kind
  return change.to ~= nil and kind == change.to.kind and kind ~= "link" and not (kind == "file" and change.unshare)
end

---@param change pivi.FileChange
---@return string? code of the error
local function remove(change)
  local code = select(3, (change.stored.kind == "folder" and vim.uv.fs_rmdir or vim.uv.fs_unlink)(change.path))
  local is_in_use = code == "ENOTEMPTY" or code == "EEXIST"
  -- A folder that is only to go stays if it holds anything.
  return code ~= "ENOENT" and not (is_in_use and not change.to) and code or nil
end

---@param buf integer
---@param path string
---@param bytes string
---@return boolean written
---@return string? problem
local function through_buffer(buf, path, bytes)
  local old = contents.of(buf)
  local new = states.decode(bytes, old.format.fileencoding) or states.decode(bytes)
  if not new or old.direct or save.obstacle(buf, old, new) then
    return false
  end
  if not bytes:find("[\r\n]") then
    new.format.fileformat = old.format.fileformat
  end
  local _, problem = with_options(UNHOOKED, function()
    return save.apply(buf, old, new, patch.hunks(old.text, new.text))
  end)
  return paths.read(path, #bytes) == bytes, problem
end

---@param change pivi.FileChange
---@param to pivi.FileState
---@return string? problem
local function write_file(change, to)
  local path = change.path
  local present = states.read(path)
  local written = states.same_bytes(present, to) and not (change.buf and vim.bo[change.buf].modified)
  local problem
  if present and not written and not M.is_writable(present) then
    vim.uv.fs_chmod(path, present.mode + OWNER_WRITES)
  end
  -- Neovim would make a new file readable for all, until it gets its mode.
  if change.buf and present and not written then
    written, problem = through_buffer(change.buf, path, to.bytes)
  end
  if written or problem then
    return problem
  end
  local put_back = safe_write.remember(path)
  local code = (present and safe_write.overwrite or safe_write.create)(path, to.bytes, to.mode or NEW_FILE_MODE)
  if code then
    if put_back() and change.buf then
      disk.accept(change.buf)
    end
    return ("could not be saved (%s)"):format(code)
  elseif change.buf then
    vim.bo[change.buf].modified = false
    vim.bo[change.buf].buflisted = true
    disk.reload(change.buf)
  end
end

---@param change pivi.FileChange
---@param to pivi.FileState
---@return string? problem
local function make(change, to)
  local problem
  local code
  if to.kind == "file" then
    problem = write_file(change, to)
  elseif to.kind == "link" then
    code = select(3, vim.uv.fs_symlink(to.bytes, change.path))
  elseif not M.is_in_place(change) then
    code = select(3, vim.uv.fs_mkdir(change.path, to.mode or NEW_FOLDER_MODE))
  end
  if not (problem or code) and to.mode and to.mode ~= states.mode_of(vim.uv.fs_lstat(change.path) or to) then
    code = select(3, vim.uv.fs_chmod(change.path, to.mode))
  end
  return problem or code and ("could not be made (%s)"):format(code) or nil
end

---@param change pivi.FileChange whose folder exists
---@return string? problem to follow the file's name
function M.apply(change)
  local to = change.to
  local code = change.stored and not M.is_in_place(change) and remove(change)
  if code then
    return ("could not be removed (%s)"):format(code)
  elseif change.buf and not (to and to.kind == "file") then
    empty(change.buf)
  end
  return to and make(change, to)
end

---Tells those who follow the files, whether or not they were written.
---@param changes pivi.FileChange[]
function M.finish(changes)
  for _, change in ipairs(changes) do
    saves.note(change.path, change.stored)
  end
  -- A buffer's name may lead through a link that has changed, or have been a folder's. Neovim also warns of a new mode.
  for _, buf in ipairs(changes[1] and buffers.all() or {}) do
    if (vim.uv.fs_stat(vim.api.nvim_buf_get_name(buf)) or {}).type == "file" then
      disk.refresh(buf)
    end
  end
end

return M
