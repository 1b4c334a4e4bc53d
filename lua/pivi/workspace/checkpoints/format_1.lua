-- Reads format 1 of the record of changes as format 2. It holds buffers' texts where format 2 holds bytes, and of a
-- file's format only what the file could no longer show. The rest comes from the file as it is now.
local buffers = require("pivi.workspace.buffers")
local contents = require("pivi.workspace.content")
local encoding = require("pivi.workspace.encoding")
local formats = require("pivi.workspace.file_format")
local states = require("pivi.workspace.file_state")

local M = {}

local MAX_FOLDERS = 1000

---@class pivi.Format1 what a change of format 1 says of its file's format
---@field hid pivi.FileFormat of the one before, what the file no longer shows
---@field gave pivi.FileFormat what the change altered
---@field removed table<string, pivi.FileFormat> of the files that a rewind removed, by path

---@param value any
---@return boolean
local function is_format(value)
  return type(value) == "table"
    and vim.iter(formats.plain()):all(function(option, usual)
      return value[option] == nil or type(value[option]) == type(usual)
    end)
    and type(value.mode or 0) == "number"
    and encoding.LINE_ENDS[value.fileformat or "unix"] ~= nil
    and not (value.fileencoding or ""):find("[^%w_.:-]")
end

---@param line table
---@param removed table<string, pivi.FileFormat> gets what a line with a `form` says
---@return table[]? # the lines of format 2 that stand for it; nil if it is damaged
function M.migrate(line, removed)
  if line.form then
    removed[line.path] = is_format(line.form) and line.form or nil
    return removed[line.path] and {}
  end
  local old = { hid = line.hid or {}, gave = line.gave or {}, removed = removed }
  if not (is_format(old.hid) and is_format(old.gave)) then
    return nil
  end
  line.format_1 = old
  line.from = not line.created and { kind = "file" } or nil
  line.to = not line.removed and { kind = "file" } or nil
  local lines = { line }
  local folder = line.path
  for _ = 1, math.min(tonumber(line.folders) or 0, MAX_FOLDERS) do
    folder = vim.fs.dirname(folder)
    table.insert(lines, 1, { call = line.call, at = line.at, path = folder, to = { kind = "folder" } })
  end
  return lines
end

---@param change pivi.Recorded
---@return pivi.FileFormat
local function present_format(change)
  local buf = buffers.load(change.path)
  return buf and contents.of(buf).format or change.format_1.removed[change.path] or {}
end

---@param changes pivi.Recorded[] of one file, oldest first
---@return fun(state: pivi.FileState?, position: integer, side: "from"|"to"): pivi.FileState? # turns a text into bytes
function M.encoder(changes)
  local present
  return function(state, position, side)
    if not (state and changes[position].format_1) then
      return state
    end
    present = present or present_format(changes[position])
    local format = {}
    -- Nearer changes tell more, and none tells of the file that had its path before or after it.
    for earlier = side == "to" and position or position - 1, 1, -1 do
      format = vim.tbl_extend("keep", format, changes[earlier].to and (changes[earlier].format_1 or {}).gave or {})
      if not (changes[earlier].from and changes[earlier].to) then
        break
      end
    end
    for later = side == "to" and position + 1 or position, #changes do
      format =
        vim.tbl_extend(later == position and "force" or "keep", format, (changes[later].format_1 or {}).hid or {})
      if not (changes[later].from and changes[later].to) then
        break
      end
    end
    format = vim.tbl_extend("keep", format, present, formats.plain())
    return {
      kind = "file",
      bytes = encoding.encode(formats.fit(state.bytes, format), format),
      mode = format.mode and states.mode_of(format),
    }
  end
end

return M
