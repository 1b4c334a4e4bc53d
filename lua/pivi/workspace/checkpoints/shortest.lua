-- What all the shortest ways from one list of lines to another have in common.
local M = {}

-- The work grows with the square of this. Lines that only one side has do not count.
local MAX_DISTANCE = 1000

---For each line of the old list that is kept, its number in the new one.
---@alias pivi.Kept table<integer, integer>

---@param lines string[]
---@return table<string, integer>
function M.count(lines)
  local counts = {}
  for _, line in ipairs(lines) do
    counts[line] = (counts[line] or 0) + 1
  end
  return counts
end

---@param lines string[]
---@param other string[]
---@return string[] shared those that the other has too
---@return integer[] numbers theirs in `lines`
local function shared_with(lines, other)
  local counts = M.count(other)
  local shared = {}
  local numbers = {}
  for number, line in ipairs(lines) do
    if counts[line] then
      shared[#shared + 1] = line
      numbers[#shared] = number
    end
  end
  return shared, numbers
end

---Myers's search. At [changes][removals] is the count of old lines that a way with so many can get past.
---@param old string[]
---@param new string[]
---@return integer[][]? # nil past the limit
local function reaches_of(old, new)
  local reaches = {}
  local previous = { [0] = 0 }
  for changes = 0, math.abs(#old - #new) <= MAX_DISTANCE and MAX_DISTANCE or -1 do
    local reach = {}
    for removals = 0, changes do
      local passed = math.max(previous[removals] or 0, (previous[removals - 1] or -1) + 1)
      local shift = changes - 2 * removals
      while old[passed + 1] and old[passed + 1] == new[passed + 1 + shift] do
        passed = passed + 1
      end
      reach[removals] = passed
    end
    reaches[changes] = reach
    previous = reach
    if (reach[(changes + #old - #new) / 2] or -1) >= #old then
      return reaches
    end
  end
end

---Every shortest way runs between the one that removes lines as late as it can, and the one that adds them so.
---@param old string[]
---@param new string[]
---@param reaches integer[][]
---@param late "removal"|"addition"
---@return pivi.Kept
local function outermost_way(old, new, reaches, late)
  local kept = {}
  local changes = #reaches
  local i = #old
  local j = #new
  while i > 0 and j > 0 do
    local reach = reaches[changes - 1] or {}
    local removals = (changes + i - j) / 2
    local can_remove = (reach[removals - 1] or -1) >= i - 1
    local can_add = (reach[removals] or -1) >= i
    local is_due = late == "removal" and can_remove or late == "addition" and can_add
    if old[i] == new[j] and not is_due then
      kept[i] = j
      i = i - 1
      j = j - 1
    elseif can_remove and (late == "removal" or not can_add) then
      i = i - 1
      changes = changes - 1
    else
      j = j - 1
      changes = changes - 1
    end
  end
  return kept
end

---@param old string[]
---@param new string[]
---@return pivi.Kept? kept by every shortest way, in the same place; nil if the lists differ too much to tell
---@return integer distance how many lines must go or come; at least so many, in that case
function M.compare(old, new)
  local old_shared, old_numbers = shared_with(old, new)
  local new_shared, new_numbers = shared_with(new, old)
  local unshared = #old - #old_shared + #new - #new_shared
  local reaches = reaches_of(old_shared, new_shared)
  if not reaches then
    return nil, unshared + math.max(MAX_DISTANCE, math.abs(#old_shared - #new_shared))
  end
  local kept = {}
  local other = outermost_way(old_shared, new_shared, reaches, "addition")
  for i, j in pairs(outermost_way(old_shared, new_shared, reaches, "removal")) do
    kept[old_numbers[i]] = other[i] == j and new_numbers[j] or nil
  end
  return kept, unshared + #reaches
end

return M
