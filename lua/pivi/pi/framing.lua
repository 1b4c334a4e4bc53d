-- Bytes to records: one JSON object a line, split on LF alone.
local json = require("pivi.base.json")

local M = {}

M.MAX_RECORD_BYTES = 256 * 1024 * 1024

-- Bounds the search for a record behind noise, which decodes the line once for each try.
local MAX_RECORD_STARTS = 8
local RECORD_START = '{"[ti][yd]'

local DELTA_OPENING = '{"type":"message_update","usage":{'

---@class pivi.Framer
---@field private chunks table<integer, string> not yet split, from `head` to `tail`
---@field private head integer
---@field private tail integer
---@field private offset integer where the first chunk's unread part starts
---@field private partial string[] the start of a line that has not ended
---@field private partial_bytes integer
---@field private limit integer
local Framer = {}
Framer.__index = Framer

---@param too_deep? boolean else too large
---@return string # the limit that was passed, to follow a noun such as "a record"
function M.excess(too_deep)
  return too_deep and ("nested more than %d deep"):format(json.MAX_DEPTH)
    or ("of more than %d MB"):format(M.MAX_RECORD_BYTES / 2 ^ 20)
end

---@param limit? integer the longest line, in bytes
---@return pivi.Framer
function M.new(limit)
  local framer = { chunks = {}, head = 1, tail = 0, offset = 1, partial = {}, partial_bytes = 0 }
  framer.limit = limit or M.MAX_RECORD_BYTES
  return setmetatable(framer, Framer)
end

---@param chunk string
function Framer:push(chunk)
  self.tail = self.tail + 1
  self.chunks[self.tail] = chunk
end

---@return string|false|nil # the next whole line; false, once, for a line past the limit; nil when there is none yet
function Framer:next_line()
  while self.head <= self.tail do
    local chunk = self.chunks[self.head]
    local stop = chunk:find("\n", self.offset, true)
    local piece = chunk:sub(self.offset, stop and stop - 1)
    if stop and stop < #chunk then
      self.offset = stop + 1
    else
      self.chunks[self.head] = nil
      self.head = self.head + 1
      self.offset = 1
    end
    local before = self.partial_bytes
    local bytes = self.partial_bytes + #piece
    self.partial_bytes = stop and 0 or bytes
    if bytes <= self.limit then
      if stop and before == 0 then
        return piece
      end
      self.partial[#self.partial + 1] = piece
      if stop then
        local line = table.concat(self.partial)
        self.partial = {}
        return line
      end
    elseif before <= self.limit then
      self.partial = {}
      -- Left to itself, Lua would let the rest of the line double its memory first.
      collectgarbage()
      return false
    end
  end
end

---@param chunk string
---@return boolean # whether it is a few deltas, which more are likely to follow
function M.is_among_deltas(chunk)
  return #chunk < 32 * 1024 and vim.startswith(chunk, DELTA_OPENING)
end

---Most of a delta's record is a count of tokens that nothing reads, so only the rest is decoded.
---@param line string
---@return table?
local function parse_delta(line)
  if line:sub(1, #DELTA_OPENING) ~= DELTA_OPENING then
    return nil
  end
  local _, key_end = line:find('},"assistantMessageEvent":', #DELTA_OPENING, true)
  local event = key_end and json.record(line:sub(key_end + 1, -2))
  return event and { type = "message_update", assistantMessageEvent = event }
end

---An extension can write to Pi's stdout, and without a newline its text lands in front of a record.
---@param line string
---@return table? record
---@return string? noise
---@return true? too_deep the line is a record, but is nested past the limit
function M.parse(line)
  local record = parse_delta(line)
  local too_deep
  if not record then
    record, too_deep = json.record(line)
  end
  if record or not line:find("%S") then
    return record
  elseif too_deep and line:find("^" .. RECORD_START) then
    return nil, nil, true
  end
  local start = 1
  for _ = 1, MAX_RECORD_STARTS do
    local found = line:find(RECORD_START, start + 1)
    if not found then
      break
    end
    start = found
    record, too_deep = json.record(line:sub(found))
    if record or too_deep then
      return record, line:sub(1, start - 1), too_deep
    end
  end
  return nil, line
end

return M
