-- Makes a change to a text that has changed in other ways since, line by line.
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
local function is_ended(content)
  return content == "" or content:byte(-1) == 10
end

---@param from string
---@param to string
---@param current string what has become of `from`
---@return string? merged
---@return integer? line of `current`, where both changes meet
function M.apply(from, to, current)
  if current == from or current == to then
    return to
  end
  local base = M.lines(from)
  local wanted = M.spans(from, to)
  local made = M.spans(from, current)
  local merged = {}
  local done = 0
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
      return nil, theirs.line + math.max(math.min(ours.start - theirs.start, #theirs.lines - 1), 0)
    end
    local span = (not theirs or ours and ours.stop <= theirs.start) and ours or theirs
    vim.list_extend(vim.list_extend(merged, base, done + 1, span.start), span.lines)
    done = span.stop
    next_wanted = next_wanted + ((both or span == ours) and 1 or 0)
    next_made = next_made + ((both or span == theirs) and 1 or 0)
  end
  vim.list_extend(merged, base, done + 1)
  local ended = is_ended(is_ended(from) == is_ended(current) and to or current)
  return table.concat(merged, "\n") .. (merged[1] and ended and "\n" or "")
end

return M
