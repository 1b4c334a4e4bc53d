-- What an agent's calls did to files: take a checkpoint, compare checkpoints, and plan the way between two.
-- Nothing here changes a file. workspace/apply_plan.lua does that.
local change_record = require("pivi.workspace.checkpoints.change_record")
local diffs = require("pivi.workspace.checkpoints.diffs")
local states = require("pivi.workspace.file_state")
local steps = require("pivi.workspace.checkpoints.steps")

local M = {}

---@class pivi.Gap a call that may have changed more than the record has
---@field gap string the call, and the cause
---@field call string its id
---@field at number
---@field number integer
---@field path nil

---@alias pivi.Checkpoint pivi.Recorded|pivi.Unrecorded|pivi.Gap

---@class pivi.Rewound where the record of changes has what a rewind did, which only the same in reverse undoes exactly
---@field call string
---@field count integer of the paths that it changed

---@param workspace pivi.Workspace
---@param call string its id
---@param path string
---@param step pivi.Step
---@param at? number when it was made, if not now
---@return boolean # whether the record of changes has it, and still all that it had
function M.take(workspace, call, path, step, at)
  return change_record.add_step(workspace.store, call, path, step, at)
end

---For a call that will have no result to say what was captured of it.
---@param workspace pivi.Workspace
---@param call string its id
---@param gaps string[]
function M.take_ending(workspace, call, gaps)
  change_record.add_ending(workspace.store, call, gaps)
end

---@param workspace pivi.Workspace
---@param changes pivi.FileChange[] what a rewind does
---@return pivi.Rewound rewound
---@return boolean whole whether the record of changes has all of it
function M.take_rewind(workspace, changes)
  local call = ("rewind %.0f"):format(vim.uv.hrtime())
  local function take_all()
    return vim.iter(changes):all(function(change)
      return M.take(workspace, call, change.path, change)
    end)
  end
  -- A record that fills up part-way begins anew, and then lacks the first files.
  return { call = call, count = #changes }, take_all() or take_all()
end

---@param workspace pivi.Workspace
---@param pause fun()
---@return pivi.ChangeRecord
function M.read(workspace, pause)
  return change_record.read(workspace.store, pause)
end

---@param lists table<string, table[]>
---@param call string
---@param since number
---@return table[]
local function hand_out(lists, call, since)
  local own = {}
  local left = {}
  for _, line in ipairs(lists[call] or {}) do
    table.insert(line.at > since and own or left, line)
  end
  lists[call] = left[1] and left
  return own
end

---Hands a call's checkpoints out, once. Ask from the newest call back: some providers use a call's id again.
---@param record pivi.ChangeRecord
---@param call string its id
---@param since number when the call's message began, in milliseconds since 1970
---@return pivi.Recorded[] changes
---@return string[]? gaps as `take_ending` got them, if it was called
function M.of_call(record, call, since)
  local ending = hand_out(record.endings, call, since)[1]
  return hand_out(record.calls, call, since), ending and ending.gaps
end

---@param a pivi.Recorded
---@param b pivi.Recorded
---@return boolean # a command's change is recorded only at its end, after any edit that followed it
function M.is_earlier(a, b)
  return a.at < b.at or a.at == b.at and a.number < b.number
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

---@param changes (pivi.Checkpoint|pivi.FileChange)[]
---@return integer # folders do not count
function M.count_files(changes)
  local seen = {}
  for _, change in ipairs(changes) do
    if change.path and not states.is_of_folder(change) then
      seen[change.path] = true
    end
  end
  return vim.tbl_count(seen)
end

---@param changes pivi.Checkpoint[]
---@return string[] # one for each call that is not covered
function M.gaps(changes)
  return vim
    .iter(changes)
    :map(function(change)
      return change.gap
    end)
    :totable()
end

---A call that removes a file and makes another of the same bytes has renamed it.
---@param changes pivi.Checkpoint[] oldest first
---@return table<string, string> # the first path of each file that was renamed, by its last
local function origins_of(changes)
  local removed = {}
  local origins = {}
  for _, change in ipairs(changes) do
    if change.before and not change.to then
      local key = change.call .. change.before
      removed[key] = removed[key] or {}
      table.insert(removed[key], change.path)
    end
  end
  for _, change in ipairs(changes) do
    local old = change.after and not change.from and table.remove(removed[change.call .. change.after] or {}, 1)
    if old then
      origins[change.path] = origins[old] or old
    end
  end
  return origins
end

---@param changes pivi.Checkpoint[] oldest first
---@param pause fun()
---@return pivi.FileDiff[] diffs what they amount to, by path
---@return pivi.FileSteps[] folders those that they made or removed
function M.compare(changes, pause)
  return diffs.of_files(steps.by_file(changes, pause), origins_of(changes), pause)
end

---Like `compare`, for the steps of one call that are still at hand.
---@param list pivi.WatchedStep[] oldest first
---@param pause fun()
---@return pivi.FileDiff[] diffs
---@return pivi.FileSteps[] folders
function M.compare_steps(list, pause)
  local files = {}
  local changes = {}
  for position, step in ipairs(list) do
    local is_file = not states.is_of_folder(step)
    files[position] = { path = step.path, steps = { step } }
    changes[position] = vim.tbl_extend("error", step, {
      call = "",
      before = is_file and step.from and step.from.bytes or nil,
      after = is_file and step.to and step.to.bytes or nil,
    })
  end
  return diffs.of_files(steps.join({}, files), origins_of(changes), pause)
end

---@param undone pivi.Checkpoint[] to take back, oldest first
---@param redone pivi.Checkpoint[] to make after that
---@param pause fun()
---@return pivi.FileSteps[] plan by path
function M.plan(undone, redone, pause)
  return steps.join(steps.by_file(undone, pause), steps.by_file(redone, pause))
end

return M
