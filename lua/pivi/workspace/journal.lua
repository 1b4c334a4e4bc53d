-- Says on the disk which files are about to change, from what to what, and how far that has come, so that a later
-- editor can put them back. docs/dev/formats.md describes its format.
local json = require("pivi.base.json")
local locks = require("pivi.base.lock")
local paths = require("pivi.base.paths")
local safe_write = require("pivi.workspace.safe_write")

local M = {}

local FORMAT = 1
local FOLDER_MODE = tonumber("700", 8)
local FILE_MODE = tonumber("600", 8)
local MAX_BYTES = 1024 * 1024 * 1024
local SIDES = { "from", "to", "stored" }

-- The first line has one of these for each change. They are changed in place, which needs no room.
M.UNTOUCHED = "0"
M.UNDER_WAY = "1"
M.DONE = "2"

---@class pivi.JournalledMove what tells whether the conversation has moved
---@field file? string the session's
---@field last? string its newest entry before the move
---@field leaf? string
---@field pid? integer of the Pi that was to move

---@class pivi.Journal
---@field root string
---@field changes pivi.FileChange[]
---@field move? pivi.JournalledMove
---@field private marks table<string, {offset: integer, mark: string}> by the path of each change
---@field private path string
---@field private fd? integer
---@field private release fun()
local Journal = {}
Journal.__index = Journal

---plugin/pivi.lua looks for this folder, which exists only while it has a journal.
---@return string
local function folder()
  return vim.fn.stdpath("state") .. "/pivi/rewinds"
end

---@param change table
---@param convert fun(bytes: string): string
---@return table
local function converted(change, convert)
  local copy = { path = change.path, unshare = change.unshare or nil }
  for _, side in ipairs(SIDES) do
    local state = change[side]
    copy[side] = state and { kind = state.kind, mode = state.mode, bytes = convert(state.bytes) }
  end
  return copy
end

---@param path string
---@param release fun()
---@param content {root: string, changes: pivi.FileChange[], move?: pivi.JournalledMove}
---@param line string of marks
---@return pivi.Journal
local function new(path, release, content, line)
  local marks = {}
  for position, change in ipairs(content.changes) do
    marks[change.path] = { offset = position - 1, mark = line:sub(position, position) }
  end
  return setmetatable({
    root = content.root,
    changes = content.changes,
    move = content.move,
    marks = marks,
    path = path,
    release = release,
  }, Journal)
end

---@param path string
local function remove(path)
  vim.uv.fs_unlink(path)
  vim.uv.fs_rmdir(folder())
  vim.uv.fs_rmdir(vim.fs.dirname(folder()))
end

---@param workspace pivi.Workspace
---@param changes pivi.FileChange[]
---@param move? pivi.JournalledMove
---@return pivi.Journal? journal
---@return string? problem
function M.open(workspace, changes, move)
  local path = ("%s/%s"):format(folder(), vim.fn.sha256((workspace.store.identify())):sub(1, 32))
  local release = locks.take(path)
  if not release then
    return nil, "a rewind is under way"
  elseif vim.uv.fs_stat(path) then
    release()
    return nil, "the last rewind is not taken back yet; :Pi restart tries again"
  end
  local line = M.UNTOUCHED:rep(#changes)
  local journal = new(path, release, { root = workspace.root, changes = changes, move = move }, line)
  if not changes[1] then
    return journal
  end
  local stored = vim.tbl_map(function(change)
    return converted(change, vim.base64.encode)
  end, changes)
  local bytes = line
    .. "\n"
    .. vim.json.encode({ format = FORMAT, root = workspace.root, move = move, changes = stored })
  -- If this fails, making the file says why.
  pcall(vim.fn.mkdir, folder(), "p", FOLDER_MODE)
  local code = #bytes > MAX_BYTES and "EFBIG" or safe_write.create(path, bytes, FILE_MODE, true)
  if code then
    journal:close()
    return nil, ("the journal could not be written (%s)"):format(code)
  end
  return journal
end

---@param path string of one of its changes
---@return string
function Journal:mark_of(path)
  return self.marks[path].mark
end

---@return boolean
function Journal:is_done()
  return vim.iter(self.changes):all(function(change)
    return self:mark_of(change.path) == M.DONE
  end)
end

---@param path string one that it has no change for is passed over
---@param mark string
---@return string? code of the error
function Journal:mark(path, mark)
  local place = self.marks[path]
  if not place or place.mark == mark then
    return nil
  end
  local _, code
  if not self.fd then
    self.fd, _, code = vim.uv.fs_open(self.path, "r+", 0)
  end
  code = code or select(3, vim.uv.fs_write(self.fd, mark, place.offset))
  place.mark = code and place.mark or mark
  return code
end

---Leaves it for the next start.
function Journal:leave()
  if self.fd then
    vim.uv.fs_close(self.fd)
    self.fd = nil
  end
  self.release()
end

function Journal:close()
  remove(self.path)
  self:leave()
end

---@param bytes string
---@return table content
---@return string line of marks
local function parse(bytes)
  local line, rest = bytes:match("^([012]+)\n(.*)$")
  local content = assert(json.decode(rest))
  assert(content.format == FORMAT and type(content.root) == "string" and #content.changes == #line, "another format")
  content.changes = vim.tbl_map(function(change)
    assert(vim.startswith(change.path, "/"), "no path")
    return converted(change, vim.base64.decode)
  end, content.changes)
  return content, line
end

---@return pivi.Journal[] journals that no editor works on; each is this editor's until it is closed or left
---@return string[] unreadable the paths of others
function M.abandoned()
  local journals = {}
  local unreadable = {}
  for name in vim.fs.dir(folder()) do
    local path = folder() .. "/" .. name
    local release = locks.take(path)
    if release then
      local bytes = paths.read(path, MAX_BYTES)
      local is_read, content, line = pcall(parse, bytes)
      if is_read then
        journals[#journals + 1] = new(path, release, content, line)
      elseif bytes and (bytes .. "\n"):find("^0*\n") or not vim.uv.fs_stat(path) then
        -- It was cut off itself, before any file was touched, or its editor has just ended its work.
        remove(path)
        release()
      else
        unreadable[#unreadable + 1] = path
        release()
      end
    end
  end
  vim.uv.fs_rmdir(folder())
  return journals, unreadable
end

return M
