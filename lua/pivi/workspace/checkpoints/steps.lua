-- Turns recorded changes into the states that each file went through.
local change_record = require("pivi.workspace.checkpoints.change_record")
local format_1 = require("pivi.workspace.checkpoints.format_1")

local M = {}

---@class pivi.Step
---@field from? pivi.FileState none for a file that does not exist
---@field to? pivi.FileState the same
---@field anew? boolean something removed the file after the step before, and Pi made it again

---@class pivi.FileSteps
---@field path string
---@field steps pivi.Step[] between two of them, someone else changed the file
---@field lost? boolean some change to it cannot be read from the record

---@class pivi.Unrecorded a call that changed a file, and is not in the record
---@field path string
---@field lost true

---@param change pivi.Recorded
---@param following? pivi.Recorded
---@return boolean # whether it starts from what the other left
local function leads_to(change, following)
  -- A removal that a review has put back is no removal and no creation.
  if following and following.call == change.call and not (change.to or following.from or change.format_1) then
    return true
  end
  return following ~= nil
    and change.to ~= nil
    and following.from ~= nil
    and following.before == change.after
    and following.from.kind == change.to.kind
    and following.from.mode == change.to.mode
    and not following.format_1 == not change.format_1
    and not change.to.shared
end

---@param changes pivi.Recorded[] of one file, oldest first
---@param pause fun()
---@return pivi.Step[] steps
---@return boolean damaged
local function steps_of(changes, pause)
  local steps = {}
  local encode = format_1.encoder(changes, function(change)
    return change_record.step(change, pause)
  end)
  local first = 1
  local damaged = false
  for position, change in ipairs(changes) do
    if not leads_to(change, changes[position + 1]) then
      local opening = change_record.step(changes[first], pause)
      local closing = first == position and opening or change_record.step(change, pause)
      if opening and closing then
        local anew = not opening.from and steps[1] ~= nil or nil
        table.insert(
          steps,
          { from = encode(opening.from, first, "from"), to = encode(closing.to, position, "to"), anew = anew }
        )
      end
      first = position + 1
      damaged = damaged or not (opening and closing)
    end
  end
  return steps, damaged
end

---@param changes pivi.Checkpoint[] oldest first
---@param pause fun()
---@return pivi.FileSteps[] # by path
function M.by_file(changes, pause)
  local recorded = {}
  local lost = {}
  local files = {}
  for _, change in ipairs(changes) do
    if change.path then
      recorded[change.path] = recorded[change.path] or {}
      lost[change.path] = lost[change.path] or change.lost
      if not change.lost then
        table.insert(recorded[change.path], change)
      end
    end
  end
  for path, own in vim.spairs(recorded) do
    local steps, damaged = steps_of(own, pause)
    files[#files + 1] = { path = path, steps = steps, lost = lost[path] or damaged }
  end
  return files
end

---@param undone pivi.FileSteps[] to be taken back
---@param redone pivi.FileSteps[] to be made after that
---@return pivi.FileSteps[] # by path
function M.join(undone, redone)
  local files = {}
  for _, file in ipairs(undone) do
    local steps = vim.iter(file.steps):rev():map(function(step)
      return { from = step.to, to = step.from }
    end)
    files[file.path] = { path = file.path, steps = steps:totable(), lost = file.lost }
  end
  for _, file in ipairs(redone) do
    local joined = files[file.path] or { path = file.path, steps = {} }
    files[file.path] = joined
    joined.lost = joined.lost or file.lost
    vim.list_extend(joined.steps, file.steps)
  end
  return vim
    .iter(vim.spairs(files))
    :map(function(_, file)
      return file
    end)
    :totable()
end

return M
