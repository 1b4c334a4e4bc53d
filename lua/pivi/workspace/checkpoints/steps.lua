-- Turns recorded changes into the texts that each file went through.
local change_record = require("pivi.workspace.checkpoints.change_record")

local M = {}

---@class pivi.Step
---@field from? string none for a file that does not exist
---@field to? string the same
---@field anew? boolean something removed the file after the step before, and Pi made it again

---@class pivi.FileSteps
---@field path string
---@field steps pivi.Step[] between two of them, someone else changed the file
---@field format? pivi.FileFormat what taking the steps back restores of its format
---@field given? pivi.FileFormat what taking them gives it
---@field lost? boolean some change to it cannot be read from the record

---@class pivi.Unrecorded a call that changed a file, and is not in the record
---@field path string
---@field lost true

---@param changes pivi.Recorded[] of one file, oldest first
---@param pause fun()
---@return pivi.Step[] steps
---@return boolean damaged
local function steps_of(changes, pause)
  local steps = {}
  local first = changes[1]
  local damaged = false
  for position, change in ipairs(changes) do
    local following = changes[position + 1]
    if not following or change.removed or following.created or following.before ~= change.after then
      local from, to = change_record.texts(first, pause)
      to = first == change and to or select(2, change_record.texts(change, pause))
      local step = { from = not first.created and from or nil, to = not change.removed and to or nil }
      step.anew = first.created and steps[1] ~= nil
      steps[#steps + 1] = from and to and step
      first = following
      damaged = damaged or not (from and to)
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
    recorded[change.path] = recorded[change.path] or {}
    if change.lost then
      lost[change.path] = true
    else
      table.insert(recorded[change.path], change)
    end
  end
  for path, own in vim.spairs(recorded) do
    local steps, damaged = steps_of(own, pause)
    local format = vim.iter(own):fold({}, function(older, change)
      return vim.tbl_extend("keep", older, change.hid or {})
    end)
    local given = vim.iter(own):fold({}, function(older, change)
      return vim.tbl_extend("force", older, change.gave or {})
    end)
    files[#files + 1] = { path = path, steps = steps, format = format, given = given, lost = lost[path] or damaged }
  end
  return files
end

---@param undone pivi.FileSteps[] to be taken back
---@param redone pivi.FileSteps[] to be made after that
---@return pivi.FileSteps[]
function M.join(undone, redone)
  local files = {}
  for _, file in ipairs(undone) do
    local steps = vim.iter(file.steps):rev():map(function(step)
      return { from = step.to, to = step.from }
    end)
    files[file.path] = { path = file.path, steps = steps:totable(), format = file.format, lost = file.lost }
  end
  for _, file in ipairs(redone) do
    local joined = files[file.path] or { path = file.path, steps = {} }
    files[file.path] = joined
    joined.lost = joined.lost or file.lost
    joined.format = vim.tbl_extend("force", joined.format or {}, file.given or {})
    vim.list_extend(joined.steps, file.steps)
  end
  return vim
    .iter(vim.spairs(files))
    :map(function(_, file)
      return file
    end)
    :totable()
end

---@param list pivi.Step[]
---@return integer # the position of the last step that creates the file, or 0
function M.last_creation(list)
  local position = #list
  while position > 0 and list[position].from do
    position = position - 1
  end
  return position
end

---Whether the steps create the file without first removing one. If a file is at that path now, someone else made it.
---@param list pivi.Step[]
---@return boolean
function M.need_free_path(list)
  local creation = M.last_creation(list)
  return creation > 0 and vim.iter(list):take(creation):all(function(step)
    return step.to ~= nil
  end)
end

return M
