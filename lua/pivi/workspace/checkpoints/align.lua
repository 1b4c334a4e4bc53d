-- Compares two lists of lines where a diff must not guess. Lines that repeat can be matched in several ways, and a diff
-- picks one. Here a line counts as kept only if every shortest way keeps it in the same place.
local patch = require("pivi.workspace.patch")

local M = {}

-- Past this many pairs of lines between two that are unique, all of them count as changed.
local MAX_PAIRS = 2 ^ 21

---@param lines string[]
---@return table<string, integer>
function M.count(lines)
  local counts = {}
  for _, line in ipairs(lines) do
    counts[line] = (counts[line] or 0) + 1
  end
  return counts
end

---@param old string[]
---@param new string[]
---@return [integer, integer][] # the lines that a diff keeps and that each side has once, by their numbers in both
local function anchors_of(old, new)
  local anchors = {}
  if not (old[1] and new[1]) then
    return anchors
  end
  local in_old = M.count(old)
  local in_new = M.count(new)
  local spans = patch.spans(table.concat(old, "\n") .. "\n", table.concat(new, "\n") .. "\n", "myers")
  local done = 0
  spans[#spans + 1] = { #old, #old, #new, #new }
  for _, span in ipairs(spans) do
    for line = done + 1, span[1] do
      if in_old[old[line]] == 1 and in_new[old[line]] == 1 then
        anchors[#anchors + 1] = { line, line + span[3] - span[1] }
      end
    end
    done = span[2]
  end
  return anchors
end

---@param old string[]
---@param new string[]
---@return integer[][] # at [i][j], how many lines old[i..] and new[j..] can have in common
local function common_after(old, new)
  local rows = {}
  for i = #old + 1, 1, -1 do
    local row = {}
    for j = 1, #new + 1 do
      row[j] = 0
    end
    for j = old[i] and #new or 0, 1, -1 do
      row[j] = old[i] == new[j] and rows[i + 1][j + 1] + 1 or math.max(rows[i + 1][j], row[j + 1])
    end
    rows[i] = row
  end
  return rows
end

---@param old string[]
---@param new string[]
---@return [integer, integer][] sure the lines that every shortest way keeps
---@return integer kept how many lines each of those ways keeps
local function compare_fully(old, new)
  local after = common_after(old, new)
  local kept = after[1][1]
  -- For the Nth kept line, its one possible place, or false if it has several.
  local places = {}
  local above = {}
  for i = 1, #old do
    local row = { [0] = 0 }
    for j = 1, #new do
      local rank = (above[j - 1] or 0) + 1
      row[j] = old[i] == new[j] and rank or math.max(above[j] or 0, row[j - 1])
      if old[i] == new[j] and rank + after[i + 1][j + 1] == kept then
        places[rank] = places[rank] == nil and { i, j }
      end
    end
    above = row
  end
  return vim.tbl_filter(function(place)
    return place
  end, places), kept
end

---@param old string[]
---@param new string[]
---@return pivi.LineChange[] spans each as wide as any way to read it
---@return integer distance how many lines must go or come
function M.spans(old, new)
  local spans = {}
  local distance = 0
  local last = { 0, 0 }
  ---@param i integer
  ---@param j integer
  local function keep(i, j)
    if i > last[1] + 1 or j > last[2] + 1 then
      local lines = vim.list_slice(new, last[2] + 1, j - 1)
      spans[#spans + 1] = { start = last[1], stop = i - 1, lines = lines, line = last[2] + 1 }
    end
    last = { i, j }
  end
  local anchors = anchors_of(old, new)
  anchors[#anchors + 1] = { #old + 1, #new + 1 }
  for _, anchor in ipairs(anchors) do
    local start = last
    local old_part = vim.list_slice(old, start[1] + 1, anchor[1] - 1)
    local new_part = vim.list_slice(new, start[2] + 1, anchor[2] - 1)
    local sure = {}
    local kept = 0
    if vim.deep_equal(old_part, new_part) then
      kept = #old_part
      last = { anchor[1] - 1, anchor[2] - 1 }
    elseif #old_part * #new_part <= MAX_PAIRS then
      sure, kept = compare_fully(old_part, new_part)
    end
    for _, place in ipairs(sure) do
      keep(start[1] + place[1], start[2] + place[2])
    end
    keep(anchor[1], anchor[2])
    distance = distance + #old_part + #new_part - 2 * kept
  end
  return spans, distance
end

return M
