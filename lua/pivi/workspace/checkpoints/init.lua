-- What an agent's calls did to files: take a checkpoint, compare checkpoints, and plan the way between two.
-- Nothing here changes a file. workspace/apply_plan.lua does that, by way of the buffers.
local change_record = require("pivi.workspace.checkpoints.change_record")
local diffs = require("pivi.workspace.checkpoints.diffs")
local steps = require("pivi.workspace.checkpoints.steps")

local M = {}

---@alias pivi.Checkpoint pivi.Recorded|pivi.Unrecorded

---@class pivi.Plan
---@field files pivi.FileSteps[]
---@field removed_formats table<string, pivi.FileFormat> of the files that a rewind removed, by path

---@class pivi.Rewound where the record of changes has what a rewind did, which only the same in reverse undoes exactly
---@field call string
---@field count integer of the files that it changed

---@param workspace pivi.Workspace
---@param call string its id
---@param path string
---@param step pivi.Step
---@param details pivi.StepDetails
---@return boolean # whether the record of changes has it, and still all that it had
function M.take(workspace, call, path, step, details)
  return change_record.add_step(workspace.store, call, path, step, details)
end

---@param workspace pivi.Workspace
---@param path string of a file that is about to be removed
---@param format pivi.FileFormat
function M.take_format(workspace, path, format)
  change_record.add_format(workspace.store, path, format)
end

---@param workspace pivi.Workspace
---@param done pivi.FileSteps[] what a rewind did: one step for each file
---@return pivi.Rewound rewound
---@return boolean whole whether the record of changes has all of it
function M.take_rewind(workspace, done)
  local call = ("rewind %.0f"):format(vim.uv.hrtime())
  local function take_all()
    return vim.iter(done):all(function(file)
      local step = file.steps[1] --[[@as pivi.FileChange]]
      return M.take(workspace, call, step.path, step, { hid = step.hid })
    end)
  end
  -- A record that fills up part-way begins anew, and then lacks the first files.
  return { call = call, count = #done }, take_all() or take_all()
end

---@param workspace pivi.Workspace
---@param pause fun()
---@return pivi.ChangeRecord
function M.read(workspace, pause)
  return change_record.read(workspace.store, pause)
end

---Hands a call's checkpoints out, once. Ask from the newest call back: some providers use a call's id again.
---@param record pivi.ChangeRecord
---@param call string its id
---@param since number when the call's message began, in milliseconds since 1970
---@return pivi.Recorded[] # the newest first
function M.of_call(record, call, since)
  local left = record.calls[call] or {}
  local own = {}
  while left[1] and left[#left].at > since do
    table.insert(own, table.remove(left))
  end
  return own
end

---@param record pivi.ChangeRecord
---@param rewound pivi.Rewound
---@return pivi.Recorded[]? # nil if some are missing
function M.of_rewind(record, rewound)
  local by_path = {}
  for _, change in ipairs(record.calls[rewound.call] or {}) do
    by_path[change.path] = change
  end
  return vim.tbl_count(by_path) == rewound.count and vim.tbl_values(by_path) or nil
end

---@param changes pivi.Checkpoint[] oldest first
---@param pause fun()
---@return pivi.FileDiff[] # what they amount to, by path
function M.compare(changes, pause)
  return diffs.of_files(steps.by_file(changes, pause), pause)
end

---@param record pivi.ChangeRecord
---@param undone pivi.Checkpoint[] to take back, oldest first
---@param redone pivi.Checkpoint[] to make after that
---@param pause fun()
---@return pivi.Plan
function M.plan(record, undone, redone, pause)
  local files = steps.join(steps.by_file(undone, pause), steps.by_file(redone, pause))
  return { files = files, removed_formats = record.removed_formats }
end

return M
