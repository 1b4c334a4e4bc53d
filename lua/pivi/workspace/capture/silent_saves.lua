-- A save under `:noautocmd`, or from an autocommand that is not nested, has no event. Many autosaves are so. Only the
-- buffer's undo tree tells of it, by its count of writes.
local buffers = require("pivi.workspace.buffers")
local formats = require("pivi.workspace.file_format")
local paths = require("pivi.base.paths")
local states = require("pivi.workspace.file_state")

local M = {}

---@alias pivi.SaveCounts table<integer, integer> by buffer

---Reading the tree takes as long as it is large, so that is done only once the buffer has changed.
---@type table<integer, {tick: integer, count: integer}>
local last_read = {}

---@param buf integer
---@return integer
local function count_of(buf)
  local tick = vim.api.nvim_buf_get_changedtick(buf)
  if (last_read[buf] or {}).tick ~= tick then
    last_read[buf] = { tick = tick, count = vim.fn.undotree(buf).save_last }
  end
  return last_read[buf].count
end

---@param buf integer whose count may change though its text does not
function M.forget(buf)
  last_read[buf] = nil
end

---@param list integer[] buffers
---@param counts pivi.SaveCounts gets theirs
---@return pivi.SaveCounts
function M.count(list, counts)
  for _, buf in ipairs(list) do
    counts[buf] = buffers.holds_file(buf) and count_of(buf) or nil
  end
  return counts
end

---@param content string
---@return string
local function without_last_newline(content)
  return (content:gsub("\n$", ""))
end

---@param counts? pivi.SaveCounts is brought up to date
---@param buf integer
---@return string? path if it has been saved since
---@return pivi.FileState? saved what that save left there
function M.since(counts, buf)
  local name = counts and buffers.holds_file(buf) and vim.api.nvim_buf_get_name(buf)
  if not (counts and name and vim.startswith(name, "/")) or count_of(buf) <= (counts[buf] or 0) then
    return nil
  end
  counts[buf] = count_of(buf)
  local path = paths.real(name)
  local stored = states.read(path)
  local own = { text = buffers.text(buf), format = formats.of(buf) }
  local read = stored and states.decode(stored.bytes, own.format.fileencoding)
  -- A command may have changed the file after the save, and then only the buffer still has what was saved.
  local is_overtaken = not vim.bo[buf].modified
    and (not stored or read and without_last_newline(read.text) ~= without_last_newline(own.text))
  return path, is_overtaken and states.of_content(path, own) or stored
end

return M
