-- Where the records of Pi's changes are kept: one private file of lines for each stored session.
local paths = require("pivi.base.paths")

local M = {}

M.MAX_BYTES = 128 * 1024 * 1024
M.MAX_TOTAL_BYTES = 1024 * 1024 * 1024
local FOLDER_MODE, FILE_MODE = tonumber("700", 8), tonumber("600", 8)

---A session that Pi does not store leaves nothing on disk here either.
---@type table<pivi.Session, {id: string, lines: string[], bytes: integer}>
local unstored = setmetatable({}, { __mode = "k" })

---@return string
local function folder()
  return vim.fn.stdpath("state") .. "/pivi/changes"
end

---@param session pivi.Session
---@return string # named by a hash, since an id can be any text
local function path_of(session)
  return ("%s/%s.jsonl"):format(folder(), vim.fn.sha256(session.state.id):sub(1, 32))
end

---@param session pivi.Session
---@return {lines: string[], bytes: integer}
local function memory_of(session)
  if (unstored[session] or {}).id ~= session.state.id then
    unstored[session] = { id = session.state.id, lines = {}, bytes = 0 }
  end
  return unstored[session]
end

---@param session pivi.Session
---@return integer
function M.size(session)
  if not session.state.file then
    return memory_of(session).bytes
  end
  return (vim.uv.fs_stat(path_of(session)) or { size = 0 }).size
end

---@param session pivi.Session
function M.clear(session)
  unstored[session] = nil
  vim.uv.fs_unlink(path_of(session))
end

---Removes the records that were written longest ago, until all fit the limit.
function M.prune()
  local records, total = {}, 0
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

---@param session pivi.Session
---@param line string
---@return string? problem
function M.append(session, line)
  -- The newline comes first, so that a line which a crash cut off does not spoil the next.
  line = "\n" .. line
  if not session.state.file then
    local memory = memory_of(session)
    memory.lines[#memory.lines + 1], memory.bytes = line, memory.bytes + #line
    return nil
  end
  -- If this fails, opening the file says why.
  pcall(vim.fn.mkdir, folder(), "p", FOLDER_MODE)
  local fd, _, code = vim.uv.fs_open(path_of(session), "a", FILE_MODE)
  if not fd then
    return code
  end
  local written, _, failure = vim.uv.fs_write(fd, line)
  vim.uv.fs_close(fd)
  return written ~= #line and (failure or "ENOSPC") or nil
end

---@param session pivi.Session
---@return string? content
---@return string? problem
function M.read(session)
  if not session.state.file then
    return table.concat(memory_of(session).lines)
  elseif M.size(session) == 0 then
    return ""
  end
  return paths.read(path_of(session), M.MAX_BYTES)
end

return M
