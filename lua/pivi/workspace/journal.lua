-- Says on the disk which files are about to change, and from what to what, so that a later editor can put them back.
-- docs/dev/formats.md describes its format.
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

---@class pivi.JournalledMove what tells whether the conversation has moved
---@field file? string the session's
---@field last? string its newest entry before the move
---@field leaf? string
---@field pid? integer of the Pi that was to move

---@class pivi.Journal
---@field root string
---@field changes pivi.FileChange[]
---@field move? pivi.JournalledMove
---@field written boolean every file was written whole
---@field private path string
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
  local copy = { path = change.path }
  for _, side in ipairs(SIDES) do
    local state = change[side]
    copy[side] = state and { kind = state.kind, mode = state.mode, bytes = convert(state.bytes) }
  end
  return copy
end

---@param path string
---@param content table
---@return string? code of the error
local function write(path, content)
  -- If this fails, making the file says why.
  pcall(vim.fn.mkdir, folder(), "p", FOLDER_MODE)
  vim.uv.fs_unlink(path .. ".new")
  return safe_write.create(path .. ".new", vim.json.encode(content), FILE_MODE, true)
    or select(3, vim.uv.fs_rename(path .. ".new", path .. ".begun"))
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
  end
  local journal = setmetatable(
    { root = workspace.root, changes = changes, move = move, written = false, path = path, release = release },
    Journal
  )
  if vim.uv.fs_stat(path .. ".begun") or vim.uv.fs_stat(path .. ".written") then
    release()
    return nil, "the last rewind is not taken back yet; :Pi restart tries again"
  end
  local stored = vim.tbl_map(function(change)
    return converted(change, vim.base64.encode)
  end, changes)
  local code = changes[1] and write(path, { format = FORMAT, root = workspace.root, move = move, changes = stored })
  if code then
    journal:close()
    return nil, ("the journal could not be written (%s)"):format(code)
  end
  return journal
end

---A rename, since that needs no room.
---@param written boolean
function Journal:mark(written)
  if written ~= self.written then
    self.written = written
    vim.uv.fs_rename(
      self.path .. (written and ".begun" or ".written"),
      self.path .. (written and ".written" or ".begun")
    )
  end
end

---Leaves it for the next start.
function Journal:leave()
  self.release()
end

function Journal:close()
  for _, ending in ipairs({ ".new", ".begun", ".written" }) do
    vim.uv.fs_unlink(self.path .. ending)
  end
  vim.uv.fs_rmdir(folder())
  vim.uv.fs_rmdir(vim.fs.dirname(folder()))
  self.release()
end

---@param content any
---@return pivi.FileChange[]
local function changes_of(content)
  assert(content.format == FORMAT and type(content.root) == "string", "another format")
  return vim.tbl_map(function(change)
    assert(vim.startswith(change.path, "/"), "no path")
    return converted(change, vim.base64.decode)
  end, content.changes)
end

---@return pivi.Journal[] journals that no editor works on; each is this editor's until it is closed or left
---@return string[] unreadable the paths of others
function M.abandoned()
  local journals = {}
  local unreadable = {}
  for name in vim.fs.dir(folder()) do
    local file = folder() .. "/" .. name
    local path, ending = file:match("^(.*)%.(%a+)$")
    local release = path and locks.take(path)
    if release then
      local journal = setmetatable({ path = path, release = release, written = ending == "written" }, Journal)
      local content = json.decode(paths.read(file, MAX_BYTES) or "")
      local is_read, changes = pcall(changes_of, content)
      if ending == "new" or not vim.uv.fs_stat(file) then
        -- No file had been touched yet, or its editor has just ended its work.
        journal:close()
      elseif is_read then
        journal.root = content.root
        journal.changes = changes
        journal.move = content.move
        journals[#journals + 1] = journal
      else
        unreadable[#unreadable + 1] = file
        release()
      end
    end
  end
  vim.uv.fs_rmdir(folder())
  return journals, unreadable
end

return M
