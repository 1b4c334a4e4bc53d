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

---@param sides pivi.Content[]
---@return string? # the encoding of those that show one; nil if they differ in it
local function common_encoding(sides)
  local shown = {}
  for _, side in ipairs(sides) do
    local name = side.format.fileencoding --[[@as string]]
    shown[name] = (shown[name] or name ~= "utf-8" or side.format.bomb or side.text:find("[\128-\255]")) and true or nil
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

---@param list pivi.Step[]
---@param current? pivi.FileState
---@return pivi.FileState? state
---@return string? problem to follow the file's name
function M.steps(list, current)
  local goal = list[#list].to
  -- The user may have gone all the way already, as with `git restore`.
  if states.same(current, goal) then
    return current
  end
  local state, problem = through(list, current)
  if states.same_bytes(current, goal) and not states.same_bytes(state, goal) then
    return current
  end
  return state, problem
end

return M
