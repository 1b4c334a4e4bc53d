-- Where the records of Pi's changes are kept: one private file of lines for each stored session.
local json = require("pivi.base.json")
local paths = require("pivi.base.paths")

local M = {}

M.MAX_BYTES = 128 * 1024 * 1024
M.MAX_TOTAL_BYTES = 1024 * 1024 * 1024
local FOLDER_MODE = tonumber("700", 8)
local FILE_MODE = tonumber("600", 8)
local OWNER_FORMAT = 1
local MAX_OWNER_BYTES = 64 * 1024

---The session's id and file. If Pi does not store it, nothing goes to disk here either.
---@alias pivi.Identify fun(): string, string?

---@class pivi.ChangeStore
---@field identify pivi.Identify
---@field written? pivi.Written
---@field package memory? {id: string, lines: string[], bytes: integer}

---@param identify pivi.Identify
---@return pivi.ChangeStore
function M.new(identify)
  return { identify = identify }
end

---@return string
local function folder()
  return vim.fn.stdpath("state") .. "/pivi/changes"
end

---@param id string
---@return string record named by a hash, since an id can be any text
---@return string owner the file that says whose it is
local function paths_of(id)
  local name = vim.fn.sha256(id):sub(1, 32)
  return ("%s/%s.jsonl"):format(folder(), name), ("%s-owners/%s.json"):format(folder(), name)
end

---@param own pivi.ChangeStore
---@return string
local function path_of(own)
  return (paths_of((own.identify())))
end

---@param own pivi.ChangeStore
---@return {lines: string[], bytes: integer}? # nil if the lines go to disk
local function memory_of(own)
  local id, file = own.identify()
  if file then
    return nil
  elseif not own.memory or own.memory.id ~= id then
    own.memory = { id = id, lines = {}, bytes = 0 }
  end
  return own.memory
end

---@param own pivi.ChangeStore
---@return integer
function M.size(own)
  local memory = memory_of(own)
  return memory and memory.bytes or (vim.uv.fs_stat(path_of(own)) or { size = 0 }).size
end

---@param own pivi.ChangeStore
function M.clear(own)
  own.memory = nil
  vim.uv.fs_unlink(path_of(own))
end

---Removes the records that were written longest ago, until all fit the limit.
function M.prune()
  local records = {}
  local total = 0
  for name in vim.fs.dir(folder()) do
    local path = folder() .. "/" .. name
    local stat = vim.uv.fs_stat(path)
    records[#records + 1] = stat and { path = path, size = stat.size, written = stat.mtime.sec }
  end
  table.sort(records, function(a, b)
    return a.written > b.written
  end)
  for _, record in ipairs(records) do
    total = total + record.size
    if total > M.MAX_TOTAL_BYTES then
      vim.uv.fs_unlink(record.path)
    end
  end
end

---@class pivi.RecordOwner
---@field id string
---@field file string the session's

---@param owner pivi.RecordOwner
local function write_owner(owner)
  local _, path = paths_of(owner.id)
  -- With no room for this there is none for a record.
  pcall(vim.fn.mkdir, vim.fs.dirname(path), "p", FOLDER_MODE)
  pcall(vim.fn.writefile, { vim.json.encode({ format = OWNER_FORMAT, id = owner.id, file = owner.file }) }, path, "S")
end

---Notes which session's file the record goes with.
---@param own pivi.ChangeStore
function M.name_owner(own)
  local id, file = own.identify()
  if file then
    write_owner({ id = id, file = file })
  end
end

---Removes the record of each session that has been deleted.
---@param find fun(owner: pivi.RecordOwner): string? its file now, if it has one
function M.sweep(find)
  local owners = folder() .. "-owners"
  for name in vim.fs.dir(owners) do
    local owner = json.decode(paths.read(owners .. "/" .. name, MAX_OWNER_BYTES) or "")
    local is_known = type(owner) == "table" and owner.format == OWNER_FORMAT
    if is_known and type(owner.id) == "string" and type(owner.file) == "string" then
      local file = find(owner)
      if not file then
        vim.tbl_map(vim.uv.fs_unlink, { paths_of(owner.id) })
      elseif file ~= owner.file then
        write_owner({ id = owner.id, file = file })
      end
    end
  end
end

---@param own pivi.ChangeStore
---@param line string
---@return string? problem
function M.append(own, line)
  -- The newline comes first, so that a line which a crash cut off does not spoil the next.
  line = "\n" .. line
  local memory = memory_of(own)
  if memory then
    memory.lines[#memory.lines + 1] = line
    memory.bytes = memory.bytes + #line
    return nil
  end
  -- If this fails, opening the file says why.
  pcall(vim.fn.mkdir, folder(), "p", FOLDER_MODE)
  local fd, _, code = vim.uv.fs_open(path_of(own), "a", FILE_MODE)
  if not fd then
    return code
  end
  local written, _, failure = vim.uv.fs_write(fd, line)
  vim.uv.fs_close(fd)
  return written ~= #line and (failure or "ENOSPC") or nil
end

---Begins the record of a session that is a copy of another with that one's.
---@param own pivi.ChangeStore
---@param original string the other's id
---@return string? problem
function M.inherit(own, original)
  local id, file = own.identify()
  local source = paths_of(original)
  if not file and own.memory and own.memory.id == original then
    own.memory.id = id
  elseif file and vim.uv.fs_stat(source) then
    local _, _, code = vim.uv.fs_copyfile(source, path_of(own), { excl = true, ficlone = true, ficlone_force = false })
    M.name_owner(own)
    return code
  end
end

---@param own pivi.ChangeStore
---@return string? content
---@return string? problem
function M.read(own)
  local memory = memory_of(own)
  if memory then
    return table.concat(memory.lines)
  elseif M.size(own) == 0 then
    return ""
  end
  return paths.read(path_of(own), M.MAX_BYTES)
end

return M
