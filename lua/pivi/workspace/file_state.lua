-- All that a checkpoint knows of one path: its kind, its bytes and its mode. Safe in a fast callback.
local buffers = require("pivi.workspace.buffers")
local encoding = require("pivi.workspace.encoding")
local formats = require("pivi.workspace.file_format")
local paths = require("pivi.base.paths")
local text = require("pivi.base.text")

local M = {}

local PERMISSIONS = tonumber("10000", 8)

M.KINDS = { file = "file", link = "link", directory = "folder" }

---@class pivi.FileState a path with nothing at it has none
---@field kind "file"|"link"|"folder"
---@field bytes string for a link, its target
---@field mode? integer its permissions; with none, any will do
---@field shared? true it was made a hard link to another file, which a write would change too

---@param stat {mode: integer}
---@return integer
function M.mode_of(stat)
  return stat.mode % PERMISSIONS
end

---@param path string
---@return pivi.FileState? state
---@return string? problem to follow the file's name
function M.read(path)
  local stat, _, code = vim.uv.fs_lstat(path)
  if not stat then
    return nil, code ~= "ENOENT" and code ~= "ENOTDIR" and "cannot be read" or nil
  end
  local kind = M.KINDS[stat.type]
  if kind == "link" then
    return { kind = kind, bytes = vim.uv.fs_readlink(path) or "" }
  elseif kind == "folder" then
    return { kind = kind, bytes = "", mode = M.mode_of(stat) }
  end
  local bytes, problem = paths.read(path, buffers.MAX_BYTES)
  return bytes and { kind = "file", bytes = bytes, mode = M.mode_of(stat) }, problem
end

---@param path string
---@param content pivi.Wanted of its buffer
---@return pivi.FileState # as a save would leave it
function M.of_content(path, content)
  local stat = vim.uv.fs_stat(path)
  return { kind = "file", bytes = encoding.encode(content.text, content.format), mode = stat and M.mode_of(stat) }
end

---@param a? pivi.FileState
---@param b? pivi.FileState
---@return boolean # whatever their modes
function M.same_bytes(a, b)
  return a == b or a ~= nil and b ~= nil and a.kind == b.kind and a.bytes == b.bytes
end

---@param a? pivi.FileState
---@param b? pivi.FileState
---@return boolean
function M.same(a, b)
  return M.same_bytes(a, b) and not (a and b and a.mode and b.mode and a.mode ~= b.mode)
end

---@param step {from?: {kind: string}, to?: {kind: string}}
---@return boolean # whether a folder is all that it makes or removes
function M.is_of_folder(step)
  local kind = (step.from or step.to or {}).kind
  return kind == "folder" and (step.to or step.from).kind == "folder"
end

---Any 8-bit encoding is read as Latin-1, which keeps its lines and gives its bytes back.
---@param bytes string
---@param name? string the encoding to read them in; with none, the one that they show
---@return pivi.Content? # nil if they are no text in it
function M.decode(bytes, name)
  name = name
    or vim.startswith(bytes, "\255\254") and "utf-16le"
    or vim.startswith(bytes, "\254\255") and "utf-16"
    or encoding.is_utf8(bytes) and "utf-8"
    or "latin1"
  local whole = encoding.to_utf8(bytes, name)
  local content = text.without_bom(whole)
  local is_mac = content:find("\r", 1, true) and not content:find("\n", 1, true)
  local fileformat = is_mac and "mac" or formats.is_all_crlf(content) and "dos" or "unix"
  local format = { fileformat = fileformat, fileencoding = name, bomb = content ~= whole }
  content = fileformat == "unix" and content or content:gsub(encoding.LINE_ENDS[fileformat], "\n")
  local is_text = not content:find("\0", 1, true) and encoding.encode(content, format) == bytes
  return is_text and { text = content, format = format } or nil
end

---@param state? pivi.FileState
---@return pivi.Content? # nil unless it is a file of text
function M.content(state)
  return state and state.kind == "file" and M.decode(state.bytes) or nil
end

return M
