-- Reads a session file: its header, or its lines from the last to the first.
local framing = require("pivi.pi.framing")
local json = require("pivi.base.json")

local M = {}

M.MAX_BYTES = 1024 * 1024 * 1024
local MAX_HEADER_BYTES = 64 * 1024
local MAX_LINE_BYTES = framing.MAX_RECORD_BYTES
M.BLOCK_BYTES = 64 * 1024

---@class pivi.SessionHeader
---@field id string
---@field cwd? string
---@field version integer
---@field parent? string the file of which it is a copy

---@class pivi.SessionFile
---@field path string
---@field header pivi.SessionHeader
---@field size integer
---@field private fd? integer
---@field private unread integer bytes at the file's start that `previous_line` has not loaded
---@field private lines string[] loaded and not yet given, in file order
---@field private tail string[] the end of a line whose start is unread, last piece first
---@field private tail_bytes integer
---@field package given integer the bytes of the lines that `previous_entry` has read, each with a newline
local File = {}
File.__index = File

---As in Pi, lines that are not JSON do not count.
---@param start string
---@return table? record
---@return boolean? unended an object begins, and `start` ends before it does
local function first_record(start)
  for line, line_end in start:gmatch("([^\n]+)(\n?)") do
    local value = json.decode(line)
    if value and value ~= vim.NIL then
      return type(value) == "table" and value or nil
    elseif line_end == "" then
      return nil, line:find("^%s*{") ~= nil
    end
  end
end

---@param start string the first bytes of a file
---@return pivi.SessionHeader? header
---@return string? problem
local function parse_header(start)
  if start:find("^\239\187\191") or start:find("^[\254\255][\254\255]") then
    return nil, "has a byte-order mark; Pi needs UTF-8 with none"
  end
  local header, unended = first_record(start)
  if unended and #start == MAX_HEADER_BYTES then
    return nil, ("has a header of more than %d KB"):format(MAX_HEADER_BYTES / 1024)
  elseif not header or header.type ~= "session" or type(header.id) ~= "string" then
    return nil, start == "" and "is empty" or "is not a Pi session: its first line is no header"
  end
  return {
    id = header.id,
    cwd = type(header.cwd) == "string" and header.cwd or nil,
    parent = type(header.parentSession) == "string" and header.parentSession or nil,
    version = type(header.version) == "number" and header.version or 1,
  }
end

---@param path string
---@return pivi.SessionFile? file
---@return string? problem to follow the file's name
function M.open(path)
  local stat = vim.uv.fs_stat(path)
  if not stat or stat.type ~= "file" then
    return nil, stat and "is not a file" or "does not exist"
  elseif stat.size > M.MAX_BYTES then
    return nil, ("is larger than %d MB"):format(M.MAX_BYTES / 2 ^ 20)
  end
  local fd, _, code = vim.uv.fs_open(path, "r", 0)
  if not fd then
    return nil, ("cannot be read (%s)"):format(code)
  end
  local fields = { path = path, fd = fd, size = stat.size, unread = stat.size, lines = {}, tail = {}, tail_bytes = 0 }
  local self = setmetatable(fields, File)
  self.given = 0
  local header, problem = parse_header(self:read(0, 1024))
  if not header then
    header, problem = parse_header(self:read(0, MAX_HEADER_BYTES))
  end
  if not header then
    self:close()
    return nil, problem
  end
  self.header = header
  return self
end

---@param path string
---@return pivi.SessionHeader? header
---@return string? problem
function M.header(path)
  local file, problem = M.open(path)
  if file then
    file:close()
  end
  return file and file.header, problem
end

---@param offset integer
---@param length integer
---@return string
function File:read(offset, length)
  return vim.uv.fs_read(self.fd, length, offset) or ""
end

---Looks for a line's end, and keeps none of the line.
---@private
---@param offset integer where it starts
---@return integer? # its bytes, with one for its newline; nil if it is past the limit
function File:line_length(offset)
  for length = 0, MAX_LINE_BYTES, M.BLOCK_BYTES do
    local block = self:read(offset + length, M.BLOCK_BYTES)
    local stop = block:find("\n", 1, true) or #block < M.BLOCK_BYTES and #block + 1
    if stop then
      return length + stop - 1 <= MAX_LINE_BYTES and length + stop or nil
    end
  end
end

---@param offset integer where a line starts
---@param length integer about how much to read; a longer line is read whole
---@return string block of whole lines, but for a last one that has no newline yet
---@return integer whole the bytes that need no second look
---@return boolean last nothing follows, or a line past the limit does
function File:lines_from(offset, length)
  local block = self:read(offset, length)
  local whole = #block
  while whole > 0 and block:byte(whole) ~= 10 do
    whole = whole - 1
  end
  if #block < length then
    return block, whole, true
  elseif whole > 0 then
    return block:sub(1, whole), whole, false
  end
  local line_length = self:line_length(offset)
  -- The file may have been changed between the two reads.
  if not line_length or line_length <= length then
    return "", self.size - offset, true
  end
  return self:lines_from(offset, line_length)
end

function File:close()
  if self.fd then
    vim.uv.fs_close(self.fd)
    self.fd = nil
  end
end

---@private
---@param start string
---@return string # the line that `start` begins and `tail` ends
function File:join_tail(start)
  local pieces = { start }
  for position = #self.tail, 1, -1 do
    pieces[#pieces + 1] = self.tail[position]
  end
  self.tail = {}
  self.tail_bytes = 0
  return table.concat(pieces)
end

---@private
---@return boolean # false at a line past the limit
function File:load_block()
  local length = math.min(self.unread, M.BLOCK_BYTES)
  self.unread = self.unread - length
  local block = self:read(self.unread, length)
  -- The file's first line starts where any other starts after a newline.
  block = self.unread == 0 and "\n" .. block or block
  local first = block:find("\n", 1, true)
  local stop = first
  while stop do
    local start = stop + 1
    stop = block:find("\n", start, true)
    if not stop and self.tail_bytes + #block - start + 1 > MAX_LINE_BYTES then
      return false
    end
    self.lines[#self.lines + 1] = stop and block:sub(start, stop - 1) or self:join_tail(block:sub(start))
  end
  self.tail[#self.tail + 1] = block:sub(1, first and first - 1)
  self.tail_bytes = self.tail_bytes + #self.tail[#self.tail]
  return self.tail_bytes <= MAX_LINE_BYTES
end

---@return string? line nil after the file's first line
---@return string? problem
function File:previous_line()
  while #self.lines == 0 and self.unread > 0 do
    if not self:load_block() then
      self.lines = {}
      self.tail = {}
      self.unread = 0
      return nil, "it has a line " .. framing.excess()
    end
  end
  return table.remove(self.lines)
end

---Pi skips a line that is not JSON, and takes any other for an entry, even one that cannot be.
---@return table|false|nil entry false for a line to skip, nil after the file's first line
---@return string? problem
function File:previous_entry()
  local line, problem = self:previous_line()
  if not line then
    return nil, problem
  end
  self.given = self.given + #line + 1
  local value, too_deep = json.decode(line)
  if too_deep then
    return nil, "it has a line " .. framing.excess(too_deep)
  elseif not value or value == vim.NIL then
    return false
  end
  return type(value) == "table" and value or {}
end

---@param path? string
---@return integer # 0 if there is no such file
function M.size(path)
  return (path and vim.uv.fs_stat(path) or { size = 0 }).size
end

---Visits the entries that a file has gained since it had that size, the newest first.
---@param path string
---@param size integer
---@param visit fun(stored: table): boolean? true to stop
function M.each_added(path, size, visit)
  local file = M.open(path)
  if not file then
    return
  end
  while file.size - file.given >= size do
    local stored = file:previous_entry()
    if stored == nil or stored and stored.type ~= "session" and type(stored.id) == "string" and visit(stored) then
      break
    end
  end
  file:close()
end

return M
