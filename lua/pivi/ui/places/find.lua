-- Finds what may name a place in a line of text. Where a name starts is left open, since it can hold spaces and
-- brackets: the disk decides among the readings.
local M = {}

-- Of a longer line only this much is read: around the cursor, or from its start.
M.LINE_BYTES = 2000

local MAX_NAME_BYTES = 300
local MAX_READINGS = 16
local MAX_NUMBER = 2 ^ 31 - 1

-- What follows a name. The captures are the line and the column.
local POSITIONS = {
  "^:(%d+):(%d+)",
  "^:L?(%d+)%-L?%d+",
  "^:L?(%d+)",
  "^#L(%d+)C(%d+)",
  "^#L(%d+)%-L?%d+",
  "^#L(%d+)",
  "^%((%d+), ?(%d+)%)",
  "^%((%d+)%)",
  "^[,:]? %(?lines? (%d+)",
  "^ [ao][tn] line (%d+)",
}

-- A name starts after one of these, or after punctuation beyond ASCII.
local OPENER = "[%s%(%[{<>\"'`*_~=:,;|@]"
local WIDE_OPENERS = { "\226[\128\134][\128-\191]", "\227\128[\128-\191]", "\239\188[\128-\159]", "\194[\160\171]" }
local CLOSER = "[%]\"'`*_]"

---@class pivi.Candidate
---@field readings {start: integer, name: string}[] the longest first; `start` is the bytes before it
---@field stop integer the bytes up to its end
---@field line? integer
---@field column? integer

---@param text string
---@param before integer
---@return boolean # whether a name can start after that many bytes
local function opens(text, before)
  if before == 0 or text:find("^" .. OPENER, before) then
    return true
  elseif text:byte(before) < 128 or text:find("^[\128-\191]", before + 1) then
    return false
  end
  -- Chinese and Japanese put no space ahead of a name.
  local last = text:sub(math.max(before - 2, 1), before)
  return last:find("^[\227-\233]") ~= nil and text:find("^[!-~]", before + 1) ~= nil
    or vim.iter(WIDE_OPENERS):any(function(opener)
      return last:find(opener .. "$") ~= nil
    end)
end

---@param text string
---@param stop integer the name's last byte
---@return {start: integer, name: string}[]
local function readings_before(text, stop)
  local readings = {}
  for before = stop - 1, math.max(stop - MAX_NAME_BYTES, 0), -1 do
    if text:find("^%c", before + 1) or #readings == MAX_READINGS then
      break
    end
    local name = opens(text, before) and text:sub(before + 1, stop)
    -- Neither a time of day nor a URL's host is a file.
    if name and name:find("[%a\128-\255]") and not name:find("^ ") and not name:find("^//") then
      table.insert(readings, 1, { start = before, name = (name:gsub("\\([_*])", "%1")) })
    end
  end
  return readings
end

---@param digits? string
---@return integer?
local function number_of(digits)
  return digits and math.max(math.min(tonumber(digits) --[[@as integer]], MAX_NUMBER), 1)
end

---@param text string
---@param at integer
---@return pivi.Candidate? # with no readings yet
local function position_at(text, at)
  for _, pattern in ipairs(POSITIONS) do
    local _, stop, line, column = text:find(pattern, at)
    if stop then
      return { readings = {}, stop = stop, line = number_of(line), column = number_of(column) }
    end
  end
end

---@param text string
---@param at integer where `](` stands
---@return pivi.Candidate? # a Markdown link, from its label on. The label may have the line.
local function link_at(text, at)
  local rest = text:sub(at + 1, at + MAX_NAME_BYTES):match("^%b()")
  local from = math.max(at - MAX_NAME_BYTES, 1)
  local label = rest and text:sub(from, at):reverse():match("^%b][")
  if not label then
    return nil
  end
  local target = rest:match("^%(<(.*)>") or rest:sub(2, -2):gsub(' "[^"]*"$', "")
  local suffix = target:find("[:#]L?%d[%dLC:-]*$")
  local labelled = label:reverse():match(":%d[%d:]*") or ""
  local mention = suffix and position_at(target, suffix) or position_at(labelled, 1) or { readings = {} }
  local name = target:sub(1, (suffix or target:find("#", 1, true) or 0) - 1)
  mention.stop = at + #rest
  mention.readings[1] = { start = at - #label, name = name }
  mention.readings[2] = name:find("%%%x%x") and { start = at - #label, name = vim.uri_decode(name) } or nil
  return name ~= "" and (vim.startswith(name, "file://") or not name:find("^%a+://")) and mention or nil
end

---@param text string one line
---@return pivi.Candidate[] # names with a line, and links, from the left
function M.all(text)
  local mentions = {}
  local at = text:find("%d") or text:find("](", 1, true)
  at = at and text:find("[%]:#(, ]")
  while at do
    local mention = text:find("^%]%(", at) and link_at(text, at)
    if mention then
      while mentions[1] and mentions[#mentions].stop > mention.readings[1].start do
        table.remove(mentions)
      end
    else
      mention = text:find("^.[%dLl( ao]", at) and position_at(text, at) or nil
      local stop = at - 1
      while mention and stop > math.max(at - 5, 0) and text:find("^" .. CLOSER, stop) do
        stop = stop - 1
      end
      if mention then
        mention.readings = readings_before(text, stop)
      end
    end
    mentions[#mentions + 1] = mention and mention.readings[1] and mention or nil
    at = text:find("[%]:#(, ]", mention and mention.stop + 1 or at + 1)
  end
  return mentions
end

---@param text string one line
---@param column integer the bytes before the cursor
---@return pivi.Candidate[] # names with no line that reach over the cursor, the longest first
function M.names_at(text, column)
  local mentions = {}
  for stop = column + 1, math.min(#text, column + MAX_NAME_BYTES) do
    local ends = stop == #text or text:find("^[%s%)%]}>\"'`*_:,;.!?#|\226\227\239]", stop + 1)
    if ends and #mentions < MAX_READINGS / 2 then
      local readings = vim.tbl_filter(function(reading)
        return reading.start <= column
      end, readings_before(text, stop))
      table.insert(mentions, 1, { readings = readings, stop = stop })
    end
  end
  return mentions
end

return M
