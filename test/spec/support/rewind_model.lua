-- What taking back one of Pi's turns must give, from the identities of the lines. Nothing here uses pivi or a diff.
-- The three sides are lists of lines: before the turn, after it, and now.
local histories = require("support.histories")

local M = {}

---Pi's lines go, those that it removed come back, and whatever the user did stands.
local function stays(before, after, now)
  if before == after then
    return now
  end
  return before
end

---The order is that of all three sides. Only where none of them tells, any will do.
---@return table[]? # the lines that the rewind must leave, if `texts` are theirs
function M.lines_for(sides, texts)
  local places = vim.tbl_map(histories.places, sides)
  local seen = {}
  local function rest(at, done)
    local key = table.concat(at, " ")
    if seen[key] then
      return nil
    end
    seen[key] = true
    for side = 1, 3 do
      local line = sides[side][at[side]]
      local has = {}
      local following = {}
      local is_next = line ~= nil
      for other = 1, is_next and 3 or 0 do
        has[other] = places[other][line] ~= nil
        following[other] = at[other] + (has[other] and 1 or 0)
        is_next = is_next and (not has[other] or places[other][line] == at[other])
      end
      local is_left = is_next and stays(unpack(has)) and (has[3] or not line.discarded)
      local lines = is_next
        and (not is_left or texts[done + 1] == line.text)
        and rest(following, done + (is_left and 1 or 0))
      if lines then
        return is_left and vim.list_extend({ line }, lines) or lines
      end
    end
    return at[1] > #sides[1] and at[2] > #sides[2] and at[3] > #sides[3] and done == #texts and {} or nil
  end
  return rest({ 1, 1, 1 }, 0)
end

---@return table<string, true> # the texts that some side has twice
local function repeated_in(sides)
  local repeated = {}
  for _, lines in ipairs(sides) do
    local seen = {}
    for _, line in ipairs(lines) do
      repeated[line.text] = repeated[line.text] or seen[line.text]
      seen[line.text] = true
    end
  end
  return repeated
end

---A history's length has four measures: the lines in which each two sides differ, and the unique lines among those.
local function longer(length, has, is_unique, by)
  local differs = { has[1] ~= has[2], has[2] ~= has[3], has[1] ~= has[3] }
  differs[4] = is_unique and (differs[1] or differs[2])
  local sum = {}
  for measure = 1, 4 do
    sum[measure] = length[measure] + (differs[measure] and by or 0)
  end
  return sum
end

---@return integer[] length
---@return boolean has_detour the user put a line back and deleted it again, which no side shows
local function length_of(sides, repeated)
  local places = vim.tbl_map(histories.places, sides)
  local length = { 0, 0, 0, 0 }
  local has_detour = false
  for line in pairs(vim.tbl_extend("force", unpack(places))) do
    local has = { places[1][line] ~= nil, places[2][line] ~= nil, places[3][line] ~= nil }
    length = longer(length, has, not repeated[line.text], 1)
    has_detour = has_detour or has[1] and not has[2] and not has[3] and line.discarded == true
  end
  return length, has_detour
end

-- Which sides can have one line.
local PRESENCES = {}
for bits = 7, 1, -1 do
  table.insert(PRESENCES, { bits >= 4, bits % 4 >= 2, bits % 2 == 1 })
end

---Tries every other way to give the sides' lines their identities.
---@return boolean # whether `texts` is right for a history that is shorter in some measure, and longer in none
function M.is_right_for_shorter_history(sides, texts)
  local repeated = repeated_in(sides)
  local length, has_detour = length_of(sides, repeated)
  local seen = {}
  local function search(at, done, spare)
    local left = { #sides[1] - at[1], #sides[2] - at[2], #sides[3] - at[3] }
    local is_too_long = spare[1] < math.abs(left[1] - left[2])
      or spare[2] < math.abs(left[2] - left[3])
      or spare[3] < math.abs(left[1] - left[3])
      or spare[4] < 0
    local key = not is_too_long and string.char(at[1], at[2], at[3], done, unpack(spare))
    if not key or seen[key] then
      return false
    elseif math.max(unpack(left)) < 0 then
      return done == #texts and (has_detour or math.max(unpack(spare)) > 0)
    end
    seen[key] = true
    for _, has in ipairs(PRESENCES) do
      local is_left = stays(unpack(has))
      local text = is_left and (texts[done + 1] or false)
      local fits = not is_left or text
      local following = {}
      for side = 1, 3 do
        local line = sides[side][at[side]]
        text = text or has[side] and line and line.text
        fits = fits and (not has[side] or line and line.text == text)
        following[side] = at[side] + (has[side] and 1 or 0)
      end
      if fits and search(following, done + (is_left and 1 or 0), longer(spare, has, not repeated[text], -1)) then
        return true
      end
    end
    return false
  end
  return search({ 1, 1, 1 }, 0, length)
end

return M
