-- Compares two lists of lines where a diff must not guess. Lines that repeat can be matched in several ways, and a diff
-- picks one. Here a line counts as kept only if every shortest way keeps it in the same place, and so does every way
-- that goes by the unique lines first. Among like functions, the shortest way may be to rename each to the next.
local shortest = require("pivi.workspace.checkpoints.shortest")

local M = {}

---@param numbers integer[]
---@return integer[] lengths for each, of the longest rising series that ends with it
---@return integer longest
local function rising_lengths(numbers)
  local lengths = {}
  local lowest_ends = {}
  for position, number in ipairs(numbers) do
    local low = 1
    local high = #lowest_ends + 1
    while low < high do
      local middle = math.floor((low + high) / 2)
      if lowest_ends[middle] < number then
        low = middle + 1
      else
        high = middle
      end
    end
    lowest_ends[low] = number
    lengths[position] = low
  end
  return lengths, #lowest_ends
end

---@param texts string[][]
---@return table<string, true> # the lines that any of them has twice; all others are unique
function M.repeated_in(texts)
  local repeated = {}
  for _, lines in ipairs(texts) do
    for line, count in pairs(shortest.count(lines)) do
      repeated[line] = repeated[line] or count > 1 or nil
    end
  end
  return repeated
end

---@param old string[]
---@param new string[]
---@param repeated table<string, true>
---@return integer[] old_numbers of the unique lines that both have, in order
---@return integer[] new_numbers of the same lines
local function unique_lines(old, new, repeated)
  local places = {}
  for number, line in ipairs(new) do
    places[line] = number
  end
  local old_numbers = {}
  local new_numbers = {}
  for number, line in ipairs(old) do
    if places[line] and not repeated[line] then
      table.insert(old_numbers, number)
      table.insert(new_numbers, places[line])
    end
  end
  return old_numbers, new_numbers
end

---Unique lines that stay in order, as many as can, by their numbers in both lists.
---@alias pivi.Anchors [integer, integer][]

---@param old string[]
---@param new string[]
---@param repeated table<string, true>
---@return pivi.Anchors first
---@return pivi.Anchors? last if there is a choice, as when two functions have changed places
local function anchors_of(old, new, repeated)
  local old_numbers, new_numbers = unique_lines(old, new, repeated)
  local mirrored = {}
  for position = #new_numbers, 1, -1 do
    table.insert(mirrored, -new_numbers[position])
  end
  local up_to, longest = rising_lengths(new_numbers)
  local onward = rising_lengths(mirrored)
  local first = {}
  local last = {}
  local has_choice = false
  for position, rank in ipairs(up_to) do
    if rank + onward[#up_to + 1 - position] - 1 == longest then
      has_choice = has_choice or first[rank] ~= nil
      last[rank] = { old_numbers[position], new_numbers[position] }
      first[rank] = first[rank] or last[rank]
    end
  end
  return first, has_choice and last or nil
end

---@param old string[]
---@param new string[]
---@param anchors pivi.Anchors
---@return pivi.Kept kept
---@return integer distance
local function compare_between(old, new, anchors)
  local kept = {}
  local distance = 0
  local last = { 0, 0 }
  for rank = 1, #anchors + 1 do
    local anchor = anchors[rank] or { #old + 1, #new + 1 }
    if anchor[1] > last[1] + 1 or anchor[2] > last[2] + 1 then
      local old_part = vim.list_slice(old, last[1] + 1, anchor[1] - 1)
      local part, length = shortest.compare(old_part, vim.list_slice(new, last[2] + 1, anchor[2] - 1))
      for i, j in pairs(part or {}) do
        kept[last[1] + i] = last[2] + j
      end
      distance = distance + length
    end
    kept[anchor[1]] = anchor[2]
    last = anchor
  end
  return kept, distance
end

---@param old string[]
---@param new string[]
---@param repeated table<string, true>
---@return integer # how many lines must go or come
function M.distance(old, new, repeated)
  local kept, distance = shortest.compare(old, new)
  return kept and distance or select(2, compare_between(old, new, (anchors_of(old, new, repeated))))
end

---@param old string[]
---@param new string[]
---@param repeated table<string, true>
---@return pivi.LineChange[] # each as wide as any way to read it
function M.spans(old, new, repeated)
  local first, last = anchors_of(old, new, repeated)
  local by_first = compare_between(old, new, first)
  local by_last = last and compare_between(old, new, last) or by_first
  local kept = shortest.compare(old, new) or by_first
  local spans = {}
  local start = 0
  local line = 1
  kept[#old + 1] = #new + 1
  for i = 1, #old + 1 do
    local j = kept[i]
    if j and j == by_first[i] and j == by_last[i] then
      if i > start + 1 or j > line then
        table.insert(spans, { start = start, stop = i - 1, lines = vim.list_slice(new, line, j - 1), line = line })
      end
      start = i
      line = j + 1
    end
  end
  return spans
end

return M
