-- Takes one hunk or one file of `:Pi changes` out of the project, or brings it back. Like a change by hand, this is not
-- recorded: the files themselves tell what still stands.
local advance = require("pivi.workspace.checkpoints.advance")
local apply_plan = require("pivi.workspace.apply_plan")
local fit_plan = require("pivi.workspace.fit_plan")
local notify = require("pivi.base.notify")
local parts = require("pivi.workspace.checkpoints.parts")
local paths = require("pivi.base.paths")
local states = require("pivi.workspace.file_state")
local steps = require("pivi.workspace.checkpoints.steps")

local M = {}

---@class pivi.Taken what is to be taken back
---@field diffs pivi.FileDiff[] of one file, oldest first
---@field hunk? pivi.DiffHunk of the only one

---@param diff pivi.FileDiff
---@param hunk? pivi.DiffHunk
---@return pivi.FileSteps[]
local function way_back(diff, hunk)
  local without = hunk
    and parts.is_divisible(diff)
    and (diff.hunks[2] or parts.facts(diff, tostring)[1])
    and parts.compose(diff, function(other)
      return other ~= hunk and other.lines or nil
    end, true)
  return parts.way_to(diff, without or diff.from, not without)
end

---@param diff pivi.FileDiff
---@return fun(hunk?: pivi.DiffHunk): boolean # whether the project lacks that hunk just now, or else the whole diff
function M.tester(diff)
  local present = { [diff.path] = fit_plan.present(diff.path) }
  local stands = diff.lost or states.same(present[diff.path], diff.to)
  present[diff.origin or diff] = diff.origin and fit_plan.present(diff.origin)
  ---@param hunk? pivi.DiffHunk
  ---@return boolean
  local function is_gone(hunk)
    return vim.iter(way_back(diff, hunk)):all(function(file)
      local state, problem = advance.steps(file.steps, present[file.path])
      return not problem and states.same(state, present[file.path])
    end)
  end
  local is_all_gone = not stands and is_gone()
  return function(hunk)
    return is_all_gone or not stands and hunk ~= nil and is_gone(hunk)
  end
end

---@param workspace pivi.Workspace
---@param place string
---@param is_taken_back boolean
local function note_for_model(workspace, place, is_taken_back)
  local list = workspace.taken_back
  table.insert(list, (is_taken_back and "took back your change at " or "brought back your change at ") .. place)
end

---@param session pivi.Session
---@param taken pivi.Taken
---@param folders pivi.FileSteps[] that the page's changes made or removed
---@param again boolean brings it back instead
---@return nil
function M.run(session, taken, folders, again)
  local workspace = session.workspace
  local undone = {}
  for diff in vim.iter(taken.diffs):rev() do
    if diff.lost then
      return notify.warn("the record of changes lacks an edit of this file")
    end
    vim.list_extend(undone, way_back(diff, taken.hunk))
  end
  local plan = parts.plan_of(undone, folders)
  local changes, problems = fit_plan.changes(workspace.root, again and steps.join(plan, {}) or plan)
  ---@type string?
  local problem = problems[1]
  local stuck
  if not problem then
    problem, stuck = apply_plan.run(workspace, changes)
  end
  local place = paths.label(workspace.root, taken.diffs[1].path) .. (taken.hunk and ":" .. taken.hunk.line or "")
  if problem then
    notify.error(problem .. (stuck and stuck[1] and "; it stopped part-way: " .. stuck[1] or "; nothing was changed"))
  elseif vim.iter(changes):all(states.is_of_folder) then
    notify.info(again and "that is not taken back" or "that is taken back already")
  else
    note_for_model(workspace, place, not again)
    notify.info(
      again and "brought back " .. place
        or ("took back %s; %s brings it back"):format(place, taken.hunk and "ga" or "gA")
    )
  end
end

return M
