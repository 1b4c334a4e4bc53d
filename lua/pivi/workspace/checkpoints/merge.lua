-- Makes a change to a text that has changed in other ways since, line by line. Where the texts can be read in two
-- ways with different results, as when the user has taken back some of the change, that is a conflict.
local align = require("pivi.workspace.checkpoints.align")
local patch = require("pivi.workspace.patch")
local shortest = require("pivi.workspace.checkpoints.shortest")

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
---@field wanted pivi.LineChange[] each side with the shared ones
---@field made pivi.LineChange[]

---@param wanted pivi.LineChange[]
---@param made pivi.LineChange[]
---@return pivi.Interleaved? spans
---@return integer? line where two collide
local function interleave(wanted, made)
  local spans = { all = {}, shared = {}, ours = {}, theirs = {}, wanted = wanted, made = made }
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

---@param spans pivi.Interleaved
---@return {ours: pivi.LineChange, theirs: pivi.LineChange, gap: integer}[] # each two that follow each other
local function neighbours(spans)
  local pairs_of_spans = {}
  local sides = {}
  for _, side in ipairs({ "ours", "theirs" }) do
    for _, span in ipairs(spans[side]) do
      sides[span] = side
    end
  end
  for position = 2, #spans.all do
    local above = spans.all[position - 1]
    local below = spans.all[position]
    if sides[above] and sides[below] and sides[above] ~= sides[below] then
      table.insert(pairs_of_spans, { [sides[above]] = above, [sides[below]] = below, gap = below.start - above.stop })
    end
  end
  return pairs_of_spans
end

---Changes that have nothing to do with each other add up. If they do not, both sides may have made the same one.
---@param texts string[][] the base, the wanted one and the present one
---@param repeated table<string, true>
---@param spans pivi.Interleaved
---@return integer? line of the present text
local function hidden_overlap(texts, repeated, spans)
  local base, wanted, present = unpack(texts)
  local common = M.with_spans(base, spans.shared)
  local sum = align.distance(common, wanted, repeated) + align.distance(common, present, repeated)
  if align.distance(wanted, present, repeated) >= sum then
    return nil
  end
  local nearest = { gap = math.huge, theirs = spans.theirs[1] }
  for _, pair in ipairs(neighbours(spans)) do
    nearest = pair.gap < nearest.gap and pair or nearest
  end
  return nearest.theirs.line
end

---A line that the user added right beside one of our changes may be one of its own, put back.
---@param spans pivi.Interleaved
---@return integer? line of the present text
local function put_back_beside(spans)
  for _, pair in ipairs(neighbours(spans)) do
    local arriving = shortest.count(pair.gap == 0 and pair.ours.lines or {})
    for offset, line in ipairs(pair.theirs.lines) do
      if arriving[line] then
        return pair.theirs.line + offset - 1
      end
    end
  end
end

---@param side string[] its text
---@param own pivi.LineChange[] the changes that it alone has
---@param base string[]
---@param others pivi.LineChange[] all of the other side's
---@return pivi.LineChange? own_span that brings in a line which says enough to be known in any place
---@return pivi.LineChange? other_span that adds or removes the same line
local function same_line(side, own, base, others)
  local counts = shortest.count(side)
  local arriving = {}
  for _, span in ipairs(own) do
    for _, line in ipairs(span.lines) do
      arriving[line] = counts[line] == 1 and line:find("[%w\128-\255]") and span
    end
  end
  for _, span in ipairs(others) do
    for _, line in ipairs(vim.list_extend(vim.list_slice(span.lines), base, span.start + 1, span.stop)) do
      if arriving[line] then
        return arriving[line], span
      end
    end
  end
end

---A line must not come twice because both sides added it in different places, nor stay because one side moved it while
---the other deleted it.
---@param texts string[][] the base, the wanted one and the present one
---@param spans pivi.Interleaved
---@return integer? line of the present text
local function handled_elsewhere(texts, spans)
  local base, wanted, present = unpack(texts)
  local _, theirs = same_line(wanted, spans.ours, base, spans.made)
  theirs = theirs or same_line(present, spans.theirs, base, spans.wanted)
  return theirs and theirs.line
end

---@param goal string
---@param old string
---@param new string
---@return boolean # whether nothing in the change from the old text to the new one leads towards the goal
function M.leads_away(goal, old, new)
  local texts = vim.tbl_map(M.lines, { goal, old, new })
  local repeated = align.repeated_in(texts)
  local detour = align.distance(texts[1], texts[2], repeated) + align.distance(texts[2], texts[3], repeated)
  return align.distance(texts[1], texts[3], repeated) >= detour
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
  local texts = { base, wanted, present }
  local repeated = align.repeated_in(texts)
  local spans, line = interleave(align.spans(base, wanted, repeated), align.spans(base, present, repeated))
  line = spans and handled_elsewhere(texts, spans) or line
  if spans and spans.ours[1] and spans.theirs[1] then
    line = line or put_back_beside(spans) or hidden_overlap(texts, repeated, spans)
  end
  if line or not spans then
    return nil, line
  end
  return M.join(M.with_spans(base, spans.all), M.is_ended(M.is_ended(from) == M.is_ended(current) and to or current))
end

return M
