-- Carries out a plan's changes: all of them or none, under a journal.
local fit_plan = require("pivi.workspace.fit_plan")
local journals = require("pivi.workspace.journal")
local moves = require("pivi.workspace.moves")
local paths = require("pivi.base.paths")
local put = require("pivi.workspace.put")
local safe_write = require("pivi.workspace.safe_write")
local saves = require("pivi.workspace.capture.saves")
local states = require("pivi.workspace.file_state")

local M = {}

local CHANGED_MIDWAY = " may be cut off, and has changed since"

---@param path string
---@return string # the same for all hard links to a file
local function identity(path)
  local stat = vim.uv.fs_lstat(path)
  return stat and stat.nlink > 1 and ("%d %d"):format(stat.dev, stat.ino) or path
end

---What is in a folder goes before the folder does, and comes after it. What makes room goes before what needs it.
---@param changes pivi.FileChange[] by path
---@return pivi.FileChange[]
local function in_order(changes)
  local removals = {}
  local early = {}
  local shrinking = {}
  local growing = {}
  for _, change in ipairs(changes) do
    if not change.to then
      table.insert(removals, change)
    elseif change.to.kind == "folder" or change.unshare then
      -- A hard link must be parted before a write to its other name.
      table.insert(early, change)
    else
      table.insert(change.stored and #change.to.bytes <= #change.stored.bytes and shrinking or growing, change)
    end
  end
  local ordered = vim.iter(removals):rev():totable()
  return vim.list_extend(vim.list_extend(vim.list_extend(ordered, early), shrinking), growing)
end

---@param journal pivi.Journal
---@param change pivi.FileChange
---@param mark string that it gets once it is made
---@return string? problem to follow the file's name
local function write_one(journal, change, mark)
  local code = journal:mark(change.path, journals.UNDER_WAY)
  local problem = not code and put.apply(change) or nil
  code = code or not problem and journal:mark(change.path, mark) or nil
  return problem or code and ("could not be noted in the journal (%s)"):format(code)
end

---@param journal pivi.Journal
---@param changes pivi.FileChange[] by path
---@param is_way_back boolean a file that fails does not stop the rest then
---@return string[] problems
local function write(journal, changes, is_way_back)
  local problems = {}
  local function none()
    return false
  end
  saves.not_by_user(none, function()
    for _, change in ipairs(in_order(changes)) do
      -- A folder may stay only for a file that has failed, so the next try must look at it again.
      local is_settled = not (problems[1] and states.is_of_folder(change))
      local mark = not is_way_back and journals.DONE or is_settled and journals.UNTOUCHED or journals.UNDER_WAY
      local problem = write_one(journal, change, mark)
      problems[#problems + 1] = problem and ("%s %s"):format(paths.label(journal.root, change.path), problem)
      if problem and not is_way_back then
        break
      end
    end
    moves.follow_plan(journal.root, (is_way_back or not problems[1]) and changes or {})
    put.finish(changes)
  end)
  return problems
end

---Writes in place that were cut off leave nothing but bytes that one of the versions has at that place.
---@param change pivi.FileChange
---@param present? pivi.FileState
---@return boolean # whether making it, or taking it back, can have left that
local function is_left_by(change, present)
  if not present then
    return not put.is_in_place(change)
  end
  local versions = {}
  for _, state in pairs({ change.stored, change.from, change.to }) do
    versions[#versions + 1] = state.kind == present.kind and state.bytes or nil
  end
  for position = 1, #present.bytes do
    local byte = present.bytes:byte(position)
    local version = #versions
    while version > 0 and versions[version]:byte(position) ~= byte do
      version = version - 1
    end
    if version == 0 then
      return false
    end
  end
  return versions[1] ~= nil
end

---@param change pivi.FileChange that was stopped at any point
---@return pivi.Step? # none if someone else has changed its file since
local function step_back_from_midway(change)
  local present = not paths.blocker(change.path) and states.read(change.path) or nil
  safe_write.remove_trials(change.path)
  if states.same_bytes(present, change.stored) then
    -- Its buffer may still have the unsaved text, or else has lost it with its editor.
    return { from = present, to = change.stored }
  end
  return is_left_by(change, present) and { from = present, to = change.from } or nil
end

---@param journal pivi.Journal
---@return pivi.FileSteps[] plan
---@return string[] problems
local function way_back(journal)
  -- A file that is cut off is so under each of its names.
  local under_way = {}
  for _, change in ipairs(journal.changes) do
    local file = identity(change.path)
    under_way[file] = under_way[file] or journal:mark_of(change.path) == journals.UNDER_WAY
  end
  local plan = {}
  local problems = {}
  for _, change in ipairs(journal.changes) do
    if journal:mark_of(change.path) ~= journals.UNTOUCHED then
      ---@type pivi.Step?
      local step = { from = change.to, to = change.from }
      if under_way[identity(change.path)] then
        step = step_back_from_midway(change)
      end
      plan[#plan + 1] = step and { path = change.path, steps = { step } }
      problems[#problems + 1] = not step and paths.label(journal.root, change.path) .. CHANGED_MIDWAY or nil
    end
  end
  return plan, problems
end

---Unsaved text that was saved on the way stays in its file, which may have the only copy by now.
---@param journal pivi.Journal
---@return string[] problems one for each file that stays as the journal's work left it
function M.take_back(journal)
  local plan, problems = way_back(journal)
  local stranded = {}
  for _, change in ipairs(journal.changes) do
    if change.move and not change.move.is_done then
      stranded[change.move.buf] = true
    end
  end
  local changes, conflicts =
    fit_plan.changes(journal.root, plan, vim.tbl_extend("force", fit_plan.passed_by(plan), stranded))
  local failures = write(journal, changes, true)
  for buf in pairs(stranded) do
    -- Its file has not come back, so it has the only copy.
    if vim.api.nvim_buf_is_loaded(buf) and not vim.uv.fs_stat(vim.api.nvim_buf_get_name(buf)) then
      vim.bo[buf].modified = true
    end
  end
  if failures[1] then
    journal:leave()
  else
    journal:close()
  end
  return vim.list_extend(vim.list_extend(problems, conflicts), failures)
end

---@param workspace pivi.Workspace
---@param changes pivi.FileChange[] as `fit_plan.changes` has just given them
---@param move? pivi.JournalledMove of the conversation, which is to follow
---@return pivi.Journal? journal to be closed, or given to `take_back`; none after a problem
---@return string? problem
---@return string[]? stuck why some files could not be put back then
function M.begin(workspace, changes, move)
  local journal, problem = journals.open(workspace, changes, move)
  if not journal then
    return nil, problem, {}
  end
  problem = write(journal, changes, false)[1]
  if problem then
    return nil, problem, M.take_back(journal)
  end
  return journal
end

---Like `begin`, for files that go without the conversation.
---@param workspace pivi.Workspace
---@param changes pivi.FileChange[]
---@return string? problem
---@return string[]? stuck
function M.run(workspace, changes)
  local journal, problem, stuck = M.begin(workspace, changes)
  if journal then
    journal:close()
  end
  return problem, stuck
end

return M
