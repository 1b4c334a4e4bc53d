-- Makes a change to a text that has changed in other ways since, line by line. Where the texts can be read in two
-- ways with different results, as when the user has taken back some of the change, that is a conflict.
local align = require("pivi.workspace.checkpoints.align")
local patch = require("pivi.workspace.patch")

local M = {}

---@param content string
---@return string[] # none for an empty text
function M.lines(content)
  local lines = vim.split(content, "\n", { plain = true })
  lines[#lines] = lines[#lines] ~= "" and lines[#lines] or nil
  return lines
end

---@class pivi.LineChange the old lines after `start` and up to `stop` give way to `lines`
---@field start integer
---@field stop integer
---@field lines string[]
---@field line integer where that is in the new text
---@field package is_wanted? true

---@param old string
---@param new string
---@return pivi.LineChange[]
function M.spans(old, new)
  local lines = M.lines(new)
  if old == "" or new == "" then
    return old == new and {} or { { start = 0, stop = #M.lines(old), lines = lines, line = 1 } }
  end
  return vim.tbl_map(function(span)
    local start, stop, new_start, new_stop = unpack(span)
    return { start = start, stop = stop, lines = vim.list_slice(lines, new_start + 1, new_stop), line = new_start + 1 }
  end, patch.spans(old, new))
end

---@param a pivi.LineChange
---@param b pivi.LineChange
---@return boolean
local function collide(a, b)
  return a.start < b.stop and b.start < a.stop or a.start == b.start and a.stop == b.stop
end

---@param content string
---@return boolean
function M.is_ended(content)
  return content == "" or content:byte(-1) == 10
end

---@param base string[]
---@param spans pivi.LineChange[] in order
---@return string[]
function M.with_spans(base, spans)
  local lines = {}
  local done = 0
  for _, span in ipairs(spans) do
    vim.list_extend(vim.list_extend(lines, base, done + 1, span.start), span.lines)
    done = span.stop
  end
  return vim.list_extend(lines, base, done + 1)
end

---@param lines string[]
---@param ended boolean
---@return string
function M.join(lines, ended)
  return table.concat(lines, "\n") .. (lines[1] and ended and "\n" or "")
end

---@param ours pivi.LineChange
---@param theirs pivi.LineChange
---@return integer # the line of theirs that is nearest to ours
local function meeting_line(ours, theirs)
  return theirs.line + math.max(math.min(ours.start - theirs.start, #theirs.lines - 1), 0)
end

---@class pivi.Interleaved
---@field all pivi.LineChange[] in order, with those that both sides made once
---@field shared pivi.LineChange[]
---@field ours pivi.LineChange[] the rest of each side
---@field theirs pivi.LineChange[]

---@param wanted pivi.LineChange[]
---@param made pivi.LineChange[]
---@return pivi.Interleaved? spans
---@return integer? line where two collide
local function interleave(wanted, made)
  local spans = { all = {}, shared = {}, ours = {}, theirs = {} }
  local next_wanted = 1
  local next_made = 1
  while wanted[next_wanted] or made[next_made] do
    local ours = wanted[next_wanted]
    local theirs = made[next_made]
    local both = ours and theirs and collide(ours, theirs)
    if
      both
      and not (ours.start == theirs.start and ours.stop == theirs.stop and vim.deep_equal(ours.lines, theirs.lines))
    then
      return nil, meeting_line(ours, theirs)
    end
    local span = (not theirs or ours and ours.stop <= theirs.start) and ours or theirs
    table.insert(spans.all, span)
    table.insert(both and spans.shared or span == ours and spans.ours or spans.theirs, span)
    next_wanted = next_wanted + ((both or span == ours) and 1 or 0)
    next_made = next_made + ((both or span == theirs) and 1 or 0)
  end
  return spans
end

---@param old string[]
---@param new string[]
---@return integer
local function distance(old, new)
  return (select(2, align.spans(old, new)))
end

---Changes that have nothing to do with each other add up. If they do not, both sides may have made the same one.
---@param base string[]
---@param wanted string[]
---@param present string[]
---@param spans pivi.Interleaved
---@return integer? line of `present`
local function hidden_overlap(base, wanted, present, spans)
  local common = M.with_spans(base, spans.shared)
  if distance(wanted, present) >= distance(common, wanted) + distance(common, present) then
    return nil
  end
  local nearest = { gap = math.huge }
  for position = 2, #spans.all do
    local above = spans.all[position - 1]
    local below = spans.all[position]
    local is_pair = above.is_wanted ~= below.is_wanted
    if is_pair and below.start - above.stop < nearest.gap then
      nearest = { gap = below.start - above.stop, line = (above.is_wanted and below or above).line }
    end
  end
  return nearest.line or spans.theirs[1].line
end

---The user may have put lines back in another place, where they would then be twice.
---@param base string[]
---@param spans pivi.Interleaved
---@return integer? line of the present text
local function misplaced_copy(base, spans)
  local in_base = align.count(base)
  local typed = {}
  for _, span in ipairs(spans.theirs) do
    for offset, line in ipairs(span.lines) do
      typed[line] = not in_base[line] and span.line + offset - 1 or nil
    end
  end
  for _, span in ipairs(spans.ours) do
    local own = vim.tbl_filter(function(line)
      return not in_base[line] and line:find("[%w\128-\255]") ~= nil
    end, span.lines)
    if own[1] and vim.iter(own):all(function(line)
      return typed[line]
    end) then
      return typed[own[1]]
    end
  end
end

---@param from string
---@param to string
---@param current string what has become of `from`
---@return string? merged
---@return integer? line of `current`, where both changes meet
function M.apply(from, to, current)
  if current == from or current == to then
    return to
  elseif from == to then
    return current
  end
  local base = M.lines(from)
  local wanted = M.lines(to)
  local present = M.lines(current)
  local spans, line = interleave(align.spans(base, wanted), (align.spans(base, present)))
  if spans and spans.ours[1] and spans.theirs[1] then
    for _, span in ipairs(spans.ours) do
      span.is_wanted = true
    end
    line = hidden_overlap(base, wanted, present, spans) or misplaced_copy(base, spans)
  end
  if line or not spans then
    return nil, line
  end
  return M.join(M.with_spans(base, spans.all), M.is_ended(M.is_ended(from) == M.is_ended(current) and to or current))
end

return M
