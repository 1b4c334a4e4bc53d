-- Copies a session's file to where Pi keeps a project's sessions. RPC has no command for it.
local branches = require("pivi.session.stored.branch")
local files = require("pivi.session.stored.file")
local json = require("pivi.base.json")
local locate = require("pivi.session.stored.locate")
local paths = require("pivi.base.paths")
local relocate = require("pivi.workspace.checkpoints.relocate")
local store = require("pivi.workspace.checkpoints.store")

local M = {}

local FILE_MODE = tonumber("600", 8)

---@param file pivi.SessionFile
---@param pause fun()
---@return string? # why a restore would refuse it
local function fault_of(file, pause)
  local branch = branches.new(file.header.version, function() end)
  while true do
    local stored, problem = file:previous_entry()
    problem = stored and branch:take(stored) or problem
    if problem or stored == nil then
      return problem or branch:finish()
    end
    pause()
  end
end

---@return string
local function new_id()
  local hex = vim.text.hexencode(assert(vim.uv.random(15))):lower()
  return ("%s-%s-4%s-8%s-%s"):format(hex:sub(1, 8), hex:sub(9, 12), hex:sub(13, 15), hex:sub(16, 18), hex:sub(19))
end

---@param start string a file's first block, which holds its header
---@param fields table those that are to change
---@return string
local function with_header(start, fields)
  for from, line, to in start:gmatch("()([^\r\n]+)()") do
    local header = next(fields) and json.decode(line)
    if type(header) == "table" then
      return start:sub(1, from - 1) .. vim.json.encode(vim.tbl_extend("force", header, fields)) .. start:sub(to)
    end
  end
  return start
end

---@param folder string
---@param name string
---@return integer? fd of a file that was not there
---@return string # its path, or the error's code
local function create(folder, name)
  -- If this fails, opening the file says why.
  pcall(vim.fn.mkdir, folder, "p")
  local stem = folder .. "/" .. name:gsub("%.jsonl$", "")
  local taken = 0
  while true do
    local path = stem .. (taken > 0 and "-" .. taken or "") .. ".jsonl"
    local fd, _, code = vim.uv.fs_open(path, "wx", FILE_MODE)
    if code ~= "EEXIST" then
      return fd, code or path
    end
    taken = taken + 1
  end
end

---@param file pivi.SessionFile
---@param folder string
---@param fields table for the header
---@param pause fun()
---@return string? path
---@return string? code
local function write_copy(file, folder, fields, pause)
  local fd, path = create(folder, vim.fs.basename(file.path))
  if not fd then
    return nil, path
  end
  local failure
  for offset = 0, file.size - 1, files.BLOCK_BYTES do
    local wanted = math.min(files.BLOCK_BYTES, file.size - offset)
    local block = file:read(offset, wanted)
    local bytes = offset == 0 and with_header(block, fields) or block
    local written, _, code = vim.uv.fs_write(fd, bytes)
    failure = #block < wanted and "EIO" or written ~= #bytes and (code or "ENOSPC") or nil
    if failure then
      vim.uv.fs_unlink(path)
      break
    end
    pause()
  end
  vim.uv.fs_close(fd)
  return not failure and path or nil, failure
end

---@param file pivi.SessionFile
---@param root string
---@param rehome boolean
---@param pause fun()
---@return string? path
---@return string? problem
local function import(file, root, rehome, pause)
  local folder = locate.folder(root)
  if not rehome and vim.uv.fs_realpath(vim.fs.dirname(file.path)) == vim.uv.fs_realpath(folder) then
    return file.path
  end
  local fault = fault_of(file, pause)
  if fault then
    return nil, "is a broken session: " .. fault
  end
  -- Drafts and records of changes go by the id, so two stored sessions must not share one.
  local original = store.new(function()
    return file.header.id, file.path
  end)
  local is_taken = locate.by_id(file.header.id, root) or rehome and store.size(original) > 0
  local id = is_taken and new_id() or nil
  local fields = rehome and { id = id, cwd = root, parentSession = paths.real(file.path) } or { id = id }
  local path, code = write_copy(file, folder, fields, pause)
  local own = store.new(function()
    return id or file.header.id, path
  end)
  -- Without the record of changes a rewind is refused, and says why.
  if path and id and rehome then
    relocate.record(original, own, paths.real(paths.resolve(file.header.cwd or root, root)), paths.real(root), pause)
  elseif path and id then
    store.inherit(own, file.header.id)
  end
  return path, code and ("cannot be copied to %s (%s)"):format(folder, code)
end

---@param source string
---@param root string the project
---@param rehome boolean the copy is to work in `root`, not in the folder that the session was made in
---@param pause fun()
---@return string? path of the stored session, which is `source` if that is one already
---@return string? problem to follow the file's name
function M.copy(source, root, rehome, pause)
  local file, problem = files.open(source)
  local path
  if file then
    path, problem = import(file, root, rehome, pause)
    file:close()
  end
  return path, problem
end

return M
