-- Reads format 1 of the record of changes as format 2. It holds buffers' texts where format 2 holds bytes, and of a
-- file's format only what the file could no longer show. The rest comes from the file as format 2 first saw it, or
-- else as it is now.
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
---@field sequels pivi.Sequels

---@class pivi.Sequels what became of the files afterwards, by path
---@field removed table<string, pivi.FileFormat> the format of one that a rewind of format 1 removed
---@field changed table<string, pivi.Recorded> the first change of format 2 since the last of format 1

---@param content string
---@return string
function M.digest(content)
  return vim.fn.sha256((content:gsub("%z", "\n"))):sub(1, 16)
end

---@param sequels pivi.Sequels
---@param change pivi.Recorded the next in the record
function M.note_sequel(sequels, change)
  sequels.changed[change.path] = not change.format_1 and (sequels.changed[change.path] or change) or nil
end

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
---@param sequels pivi.Sequels gets what a line with a `form` says
---@return table[]? # the lines of format 2 that stand for it; nil if it is damaged
function M.migrate(line, sequels)
  if line.form then
    sequels.removed[line.path] = is_format(line.form) and line.form or nil
    return sequels.removed[line.path] and {}
  end
  local old = { hid = line.hid or {}, gave = line.gave or {}, sequels = sequels }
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
---@return pivi.FileFormat?
local function present_format(change)
  local buf = buffers.load(change.path)
  return buf and contents.of(buf).format
end

---A later call may have converted the file, or moved it away.
---@param change pivi.Recorded
---@param step_of fun(change: pivi.Recorded): pivi.Step?
---@return pivi.FileFormat # in which the changes of format 1 left its file
local function last_format(change, step_of)
  local sequels = change.format_1.sequels
  local sequel = sequels.changed[change.path]
  local left = sequel and (step_of(sequel) or {}).from
  if not (left and left.kind == "file") then
    return not sequel and present_format(change) or sequels.removed[change.path] or {}
  end
  local format = vim.tbl_extend("keep", { mode = left.mode }, (states.content(left) or {}).format or {})
  -- Bytes do not tell one 8-bit encoding from another.
  local present = format.fileencoding == "latin1" and present_format(change)
  if present and not present.fileencoding:find("^u") then
    format.fileencoding = present.fileencoding
  end
  return format
end

---@param changes pivi.Recorded[] of one file, oldest first
---@param step_of fun(change: pivi.Recorded): pivi.Step?
---@return fun(state: pivi.FileState?, position: integer, side: "from"|"to"): pivi.FileState? # turns a text into bytes
function M.encoder(changes, step_of)
  local last
  return function(state, position, side)
    if not (state and changes[position].format_1) then
      return state
    end
    last = last or last_format(changes[position], step_of)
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
    format = vim.tbl_extend("keep", format, last, formats.plain())
    -- Where a buffer could not hold a file, the record has the file's own bytes.
    format.fileencoding = encoding.is_utf8(state.bytes) and format.fileencoding or "utf-8"
    return {
      kind = "file",
      bytes = encoding.encode(formats.fit(state.bytes, format), format),
      mode = format.mode and states.mode_of(format),
    }
  end
end

return M
