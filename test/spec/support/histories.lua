-- Random histories of one file, in which Pi and the user take turns. A line is a table, so it keeps its identity
-- among lines of the same text. Nothing here uses pivi or a diff.
local random = require("support.random")

local M = {}

local REPEATED = { "}", "", "return nil", "if err {" }
local BODIES = { { "return nil" }, { "return nil" }, { "if err {", "return nil", "}", "return nil" }, {} }

local names = 0
-- Every line that the file has ever had, in order. It tells where one goes that is put back.
local all_lines = {}

local function named(prefix)
  names = names + 1
  return { text = prefix .. " " .. names }
end

local function any_line(prefix)
  return random.boolean() and named(prefix) or { text = random.one_of(REPEATED) }
end

local function copies(lines)
  return vim.tbl_map(function(line)
    return { text = line.text or line }
  end, lines)
end

local function like_function()
  local lines = vim.list_extend({ named("func") }, copies(random.one_of(BODIES)))
  return vim.list_extend(lines, copies({ "}", "" }))
end

local function any_block(prefix)
  return random.integer(1, 3) == 1 and like_function()
    or random.list(function()
      return any_line(prefix)
    end, 1, 2)
end

function M.places(lines)
  local places = {}
  for place, line in ipairs(lines) do
    places[line] = place
  end
  return places
end

local function spliced(lines, start, count, added)
  return vim.list_extend(vim.list_extend(vim.list_slice(lines, 1, start), added), lines, start + count + 1)
end

---Puts `added` in the place of the `count` lines after `start`.
local function edited(lines, start, count, added)
  local places = M.places(all_lines)
  local below = lines[start + 1]
  local is_at_below = count == 0 and below and random.boolean()
  all_lines = spliced(all_lines, is_at_below and places[below] - 1 or places[lines[start + count]] or 0, 0, added)
  return spliced(lines, start, count, added)
end

---A few lines, or all up to the next function.
local function any_range(lines)
  local start = random.integer(0, math.max(#lines - 1, 0))
  local stop = math.min(start + random.integer(1, 3), #lines)
  if lines[1] and random.boolean() then
    while start > 0 and not lines[start + 1].text:find("^func") do
      start = start - 1
    end
    while lines[stop + 1] and not lines[stop + 1].text:find("^func") do
      stop = stop + 1
    end
  end
  return start, stop - start
end

local function changed_by_pi(lines)
  local start, count = any_range(lines)
  local action = random.one_of({ "insert", "delete", "replace", "move" })
  if action == "move" then
    local rest = spliced(lines, start, count, {})
    return edited(rest, (any_range(rest)), 0, copies(vim.list_slice(lines, start + 1, start + count)))
  end
  return edited(lines, start, action == "insert" and 0 or count, action == "delete" and {} or any_block("pi"))
end

function M.text(lines)
  local texts = {}
  for place, line in ipairs(lines) do
    texts[place] = line.text .. "\n"
  end
  return table.concat(texts)
end

local function typed_into(lines, start)
  local action = random.one_of({ "insert", "change", "delete" })
  local count = action == "insert" and 0 or math.min(random.one_of({ 1, 1, 2 }), #lines - start)
  for place = start + 1, start + count do
    lines[place].discarded = true
  end
  return edited(lines, start, count, action == "delete" and {} or any_block("user"))
end

local function typed_anywhere(lines, least)
  for _ = 1, random.integer(least, 2) do
    lines = typed_into(lines, random.integer(0, #lines))
  end
  return lines
end

---@return table[] # what the turn `added` and `removed` between each two lines that it kept, `above` and `below`
local function hunks_of(turn)
  local before = M.places(turn.before)
  local after = M.places(turn.after)
  local hunks = { { added = {}, removed = {} } }
  for _, line in ipairs(all_lines) do
    if before[line] and after[line] then
      hunks[#hunks].below = line
      table.insert(hunks, { added = {}, removed = {}, above = line })
    elseif before[line] or after[line] then
      table.insert(hunks[#hunks][after[line] and "added" or "removed"], line)
    end
  end
  return hunks
end

---Takes back some hunks of a turn, and now and then only some lines of one.
local function taken_back(lines, turn)
  local takes_all = random.boolean()
  local is_there = M.places(lines)
  for _, hunk in ipairs(hunks_of(turn)) do
    local has_place = (not hunk.above or is_there[hunk.above]) and (not hunk.below or is_there[hunk.below])
    local share = has_place and (takes_all or random.boolean()) and random.one_of({ 2, 2, 2, 1 }) or 0
    for _, line in ipairs(hunk.added) do
      is_there[line] = random.integer(1, 2) > share and is_there[line]
    end
    for _, line in ipairs(hunk.removed) do
      is_there[line] = random.integer(1, 2) <= share or is_there[line]
      line.discarded = not is_there[line] and line.discarded
    end
  end
  return vim.tbl_filter(function(line)
    return is_there[line]
  end, all_lines)
end

local function restored(turn)
  for _, line in ipairs(turn.before) do
    line.discarded = nil
  end
  return turn.before
end

local function after_user(lines, turns)
  local way = random.one_of({ "types", "takes back", "restores" })
  if way == "types" then
    return typed_anywhere(lines, 1)
  end
  local turn = random.one_of(turns)
  return typed_anywhere(way == "restores" and restored(turn) or taken_back(lines, turn), random.one_of({ 0, 1, 1 }))
end

local function any_file(least, most)
  names = 0
  all_lines = vim.iter(random.list(like_function, least, most)):flatten():totable()
  return all_lines
end

---@return table # its `texts` are the file before and after each of Pi's changes
local function any_turn(lines)
  local turn = { before = lines, after = lines, texts = { M.text(lines) } }
  for _ = 1, random.integer(1, 2) do
    turn.after = changed_by_pi(turn.after)
    table.insert(turn.texts, M.text(turn.after))
  end
  return turn
end

---After each of Pi's `turns` the user does anything. `present` is what that leaves.
function M.any()
  local history = { turns = {}, present = any_file(2, 5) }
  for number = 1, random.one_of({ 1, 1, 2, 3 }) do
    local last = history.turns[number - 1]
    -- Where the user has changed no text, two turns are one.
    if last and M.text(history.present) == M.text(last.after) then
      break
    end
    history.turns[number] = any_turn(history.present)
    history.present = after_user(history.turns[number].after, history.turns)
  end
  return history
end

---The user gets the file back as it was before Pi's first turn, and adds lines of their own.
function M.restored_and_typed()
  local history = M.any()
  history.present = history.turns[1].before
  for _ = 1, random.integer(1, 2) do
    history.present = spliced(history.present, random.integer(0, #history.present), 0, { named("user") })
  end
  return history
end

---Both work on like functions of one file, with two between them that no one touches.
function M.apart()
  local of_pi = any_file(2, 4)
  local between = vim.list_extend(like_function(), like_function())
  local of_user = vim.list_extend(like_function(), like_function())
  local user_is_above = random.boolean()
  local function whole(lines)
    local parts = user_is_above and { of_user, between, lines } or { lines, between, of_user }
    return vim.iter(parts):flatten():totable()
  end
  local history = { turns = {} }
  all_lines = whole(of_pi)
  for number = 1, random.integer(1, 3) do
    local before = whole(of_pi)
    local typed = M.text(of_user)
    of_pi = changed_by_pi(of_pi)
    local after = whole(of_pi)
    history.turns[number] = { before = before, after = after, texts = { M.text(before), M.text(after) } }
    while M.text(of_user) == typed do
      of_user = typed_anywhere(of_user, 1)
    end
  end
  history.present = whole(of_pi)
  return history
end

return M
