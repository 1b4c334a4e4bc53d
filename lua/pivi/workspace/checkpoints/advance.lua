-- Takes a file through recorded steps, from whatever it has become since.
local encoding = require("pivi.workspace.encoding")
local merge = require("pivi.workspace.checkpoints.merge")
local states = require("pivi.workspace.file_state")

local M = {}

local CHANGED = " has changed since Pi's edit"

---@generic T
---@param from T
---@param to T
---@param current T
---@return T # what the user has changed stays
local function merged_value(from, to, current)
  if current == from then
    return to
  end
  return current
end

---A text with no line end shows no kind of line end, and an empty file shows nothing of its format.
---@param side pivi.Content
---@param model pivi.Content
local function fill_format(side, model)
  if side.text == "" and not side.format.bomb then
    side.format = vim.deepcopy(model.format)
  elseif not side.text:find("\n", 1, true) then
    side.format.fileformat = model.format.fileformat
  end
end

---@param sides pivi.Content[]
---@return string? # the encoding of those that show one; nil if they differ in it
local function common_encoding(sides)
  local shown = {}
  -- ASCII is the same in UTF-8 and in an 8-bit encoding, but not in UTF-16.
  local has_latin1 = vim.iter(sides):any(function(side)
    return side.format.fileencoding == "latin1"
  end)
  for _, side in ipairs(sides) do
    if not has_latin1 or side.format.bomb or side.text:find("[\128-\255]") then
      shown[side.format.fileencoding] = true
    end
  end
  return vim.tbl_count(shown) <= 1 and (next(shown) or "utf-8") or nil
end

---Where one side has line ends of two kinds, they belong to the lines on every side.
---@param sides pivi.Content[]
local function keep_mixed_ends(sides)
  local is_mixed = vim.iter(sides):any(function(side)
    return side.text:find("\r\n", 1, true)
  end)
  for _, side in ipairs(is_mixed and sides or {}) do
    side.text = side.text:gsub("\n", encoding.LINE_ENDS[side.format.fileformat])
    side.format.fileformat = "unix"
  end
end

---@param line integer
---@param current pivi.Content
---@return string
local function changed_at(line, current)
  return (":%d%s"):format(math.min(line, math.max(#merge.lines(current.text), 1)), CHANGED)
end

---@param from pivi.FileState
---@param to pivi.FileState
---@param current pivi.FileState
---@return string? bytes
---@return string? problem
local function merged_bytes(from, to, current)
  if states.same_bytes(current, from) or states.same_bytes(current, to) then
    return to.bytes
  elseif states.same_bytes(from, to) then
    return current.bytes
  end
  local old = states.content(from)
  local new = states.content(to)
  local present = states.content(current)
  if not (old and new and present) then
    return nil, CHANGED
  end
  fill_format(new, old)
  fill_format(present, old)
  local format = { fileencoding = common_encoding({ old, new, present }) }
  if not format.fileencoding then
    return nil, " has changed, and so has its encoding"
  end
  keep_mixed_ends({ old, new, present })
  local content, line = merge.apply(old.text, new.text, present.text)
  if not content then
    return nil, changed_at(line --[[@as integer]], present)
  end
  format.fileformat = merged_value(old.format.fileformat, new.format.fileformat, present.format.fileformat)
  format.bomb = merged_value(old.format.bomb, new.format.bomb, present.format.bomb)
  return encoding.encode(content, format)
end

---@param known pivi.FileState
---@param current pivi.FileState
---@return string? # where it is more than another way to store the same lines
local function difference(known, current)
  if states.same_bytes(known, current) then
    return nil
  end
  local old = states.content(known)
  local present = states.content(current)
  if not (old and present) then
    return CHANGED
  end
  local span = merge.spans(old.text, present.text)[1]
  return span and changed_at(span.line, present)
end

---@param step pivi.Step
---@param current? pivi.FileState
---@return pivi.FileState? state
---@return string? problem to follow the file's name
function M.step(step, current)
  local from = step.from
  local to = step.to
  if not current then
    return not from and to or nil, from and to and " is gone" or nil
  elseif not to then
    -- Any line of the user's is in the way of a removal.
    local problem = from and difference(from, current)
    local is_another = not from or problem and from.kind == "folder"
    return is_another and current or nil, not is_another and problem or nil
  elseif not from then
    return current, difference(to, current) and " is in the way of the file that Pi created" or nil
  elseif from.kind ~= to.kind or from.kind ~= current.kind then
    local is_there = states.same_bytes(current, to)
    return is_there and current or to, not is_there and difference(from, current) or nil
  end
  local bytes, problem = merged_bytes(from, to, current)
  local mode = from.mode and to.mode and merged_value(from.mode, to.mode, current.mode) or current.mode
  return bytes and { kind = to.kind, bytes = bytes, mode = mode }, problem
end

---@param list pivi.Step[]
---@return integer # the position of the last step that creates the file, or 0
local function last_creation(list)
  local position = #list
  while position > 0 and list[position].from do
    position = position - 1
  end
  return position
end

---@param list pivi.Step[]
---@param current? pivi.FileState
---@return pivi.FileState? state
---@return string? problem
local function through(list, current)
  local creation = last_creation(list)
  local problem
  for position, step in ipairs(list) do
    local previous = list[position - 1]
    -- A file that is gone is not missed if a later step creates it.
    if current or position >= creation then
      -- Something removed the file between two steps, and Pi made it anew.
      if previous and (step.anew or not previous.to) and states.same_bytes(current, previous.to) then
        current = step.from
      end
      current, problem = M.step(step, current)
    end
    if problem then
      return nil, problem
    end
  end
  return current
end

---After a `git restore` and some typing, a later step can find a place for lines that are there already.
---@param list pivi.Step[]
---@param current? pivi.FileState
---@param state? pivi.FileState that the steps make of it
---@return string? problem
local function overshoot(list, current, state)
  if not list[2] or states.same_bytes(current, list[1].from) or states.same_bytes(current, state) then
    return nil
  end
  local goal = states.content(list[#list].to)
  local old = states.content(current)
  local new = states.content(state)
  local span = goal
    and old
    and new
    and merge.leads_away(goal.text, old.text, new.text)
    and merge.spans(new.text, old.text)[1]
  return span and changed_at(span.line, old --[[@as pivi.Content]]) or nil
end

---@param list pivi.Step[]
---@param current? pivi.FileState
---@return pivi.FileState? state
---@return string? problem to follow the file's name
function M.steps(list, current)
  local goal = list[#list].to
  -- The user may have gone all the way already, as with `git restore`. If Pi did, it took their typing along.
  local is_restored = states.same_bytes(current, goal) and not states.same_bytes(current, list[1].from)
  if is_restored and states.same(current, goal) then
    return current
  end
  local state, problem = through(list, current)
  if is_restored and not states.same_bytes(state, goal) then
    return current
  end
  problem = problem or overshoot(list, current, state)
  return not problem and state or nil, problem
end

return M
