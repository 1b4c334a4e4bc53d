-- Carries out a plan around what the user has changed: all of its files or none, under a journal.
local advance = require("pivi.workspace.checkpoints.advance")
local buffers = require("pivi.workspace.buffers")
local contents = require("pivi.workspace.content")
local disk = require("pivi.workspace.disk")
local journals = require("pivi.workspace.journal")
local paths = require("pivi.base.paths")
local put = require("pivi.workspace.put")
local safe_write = require("pivi.workspace.safe_write")
local save = require("pivi.workspace.save")
local saves = require("pivi.workspace.capture.saves")
local states = require("pivi.workspace.file_state")
local text = require("pivi.base.text")

local M = {}

local CHANGED_MIDWAY = " may be cut off, and has changed since"

---@class pivi.FileChange: pivi.Step `from` has the user's unsaved text
---@field path string
---@field stored? pivi.FileState what is on the disk
---@field buf? integer whose text is `from`
---@field unshare? boolean it must stop being a hard link

---@param root string
---@param path string
---@return string # as the user is told it
function M.name(root, path)
  return text.one_line(paths.shorten(path, vim.uv.fs_realpath(root) or root), 500)
end

---@param path string
---@return string? # a file or a link that stands where one of its folders should
local function blocker_of(path)
  local folder = vim.fs.dirname(path)
  if vim.uv.fs_realpath(folder) == folder and vim.uv.fs_stat(folder).type == "directory" then
    return nil
  end
  return blocker_of(folder) or vim.uv.fs_lstat(folder) and folder or nil
end

---@param path string
---@return string # the same for all hard links to a file
local function identity(path)
  local stat = vim.uv.fs_lstat(path)
  return stat and stat.nlink > 1 and ("%d %d"):format(stat.dev, stat.ino) or path
end

---@param path string
---@param find fun(path: string): integer?
---@return pivi.FileChange change with no `to` yet
---@return string? problem
---@return boolean? is_behind its buffer has unsaved text, and the file has changed on disk too
local function look_at(path, find)
  if blocker_of(path) and vim.uv.fs_lstat(path) then
    -- It leads through a link, to a file that is another's.
    return { path = path }
  end
  local stored, problem = states.read(path)
  local change = { path = path, stored = stored, from = stored }
  change.buf = (not stored or stored.kind == "file") and find(path) or nil
  if problem or not change.buf then
    return change, problem
  end
  local is_behind = disk.refresh(change.buf)
  if vim.bo[change.buf].modified then
    local content = contents.of(change.buf)
    change.from = states.of_content(path, content)
    problem = content.lossy and not is_behind and save.UNFAITHFUL or nil
  end
  return change, problem, is_behind
end

---@param path string
---@return pivi.FileState? # as the user sees it, with unsaved text
function M.present(path)
  local change, _, is_behind = look_at(path, buffers.find)
  return is_behind and change.stored or change.from
end

---@param change pivi.FileChange
---@param first pivi.Step
---@return boolean # whether the user has made it so
local function is_read_only(change, first)
  local stored = change.stored
  if not stored or stored.kind ~= "file" then
    return false
  elseif not (put.is_writable(stored) and vim.uv.fs_access(change.path, "W")) then
    return not first.from or first.from.mode ~= stored.mode or put.is_writable(stored)
  end
  local options = change.buf and vim.bo[change.buf]
  -- Neovim sets 'readonly' itself when it has replaced bytes that it could not decode.
  return options ~= nil and (not options.modifiable or options.readonly and not contents.of(change.buf).direct)
end

---@param file pivi.FileSteps
---@param find fun(path: string): integer?
---@return pivi.FileChange? change none if the file is right as it is
---@return string? problem to follow the file's name
local function change_for(file, find)
  local change, problem, is_behind = look_at(file.path, find)
  if problem then
    return nil, " " .. problem
  elseif is_behind then
    -- A buffer that has never had these changes can be left as it is.
    if not states.same_bytes(advance.steps(file.steps, change.from), change.from) then
      return nil, " has unsaved text, and has changed on disk too"
    end
    change.from = change.stored
    change.buf = nil
  end
  change.to, problem = advance.steps(file.steps, change.from)
  -- What the user has taken back in the buffer alone is still in the file.
  local is_right = states.same(change.to, change.from)
    and (change.from == change.stored or states.same(advance.steps(file.steps, change.stored), change.stored))
  if problem or is_right then
    return nil, problem
  end
  change.unshare = vim.iter(file.steps):any(function(step)
    return step.from and step.from.shared
  end)
  return change, is_read_only(change, file.steps[1]) and " is read-only" or nil
end

---The folders that a file needs are changes too, so that they go again if it does. One that was to go stays.
---@param by_path table<string, pivi.FileChange>
---@param path string
---@param blocker? string
local function add_folders(by_path, path, blocker)
  local folder = vim.fs.dirname(path)
  local own = by_path[folder]
  if own and own.to then
    return
  elseif own and own.stored and own.stored.kind == "folder" then
    by_path[folder] = nil
    add_folders(by_path, folder, blocker)
  elseif folder == blocker or blocker and vim.startswith(folder, blocker .. "/") or not vim.uv.fs_stat(folder) then
    by_path[folder] = vim.tbl_extend("force", own or { path = folder }, { to = { kind = "folder", bytes = "" } })
    add_folders(by_path, folder, blocker)
  end
end

---Changes nothing.
---@param root string
---@param plan pivi.FileSteps[]
---@return pivi.FileChange[] changes of the files that have no problem, by path
---@return string[] problems
function M.prepare(root, plan)
  local find = buffers.finder()
  local by_path = {}
  local problems = {}
  for _, file in ipairs(plan) do
    local change, problem = change_for(file, find)
    by_path[file.path] = not problem and change or nil
    problems[#problems + 1] = problem and M.name(root, file.path) .. problem
  end
  for path, change in vim.spairs(by_path) do
    local blocker = change.to and blocker_of(path)
    local goes = by_path[blocker] and (by_path[blocker].to or { kind = "folder" }).kind == "folder"
    if blocker and not goes then
      problems[#problems + 1] = ("%s is in the way of %s"):format(M.name(root, blocker), M.name(root, path))
      by_path[path] = nil
    elseif change.to then
      add_folders(by_path, path, blocker)
    end
  end
  local changes = {}
  for _, change in vim.spairs(by_path) do
    changes[#changes + 1] = change
  end
  return changes, problems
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
      problems[#problems + 1] = problem and ("%s %s"):format(M.name(journal.root, change.path), problem)
      if problem and not is_way_back then
        break
      end
    end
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
  local present = not blocker_of(change.path) and states.read(change.path) or nil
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
      problems[#problems + 1] = not step and M.name(journal.root, change.path) .. CHANGED_MIDWAY or nil
    end
  end
  return plan, problems
end

---Unsaved text that was saved on the way stays in its file, which may have the only copy by now.
---@param journal pivi.Journal
---@return string[] problems one for each file that stays as the journal's work left it
function M.take_back(journal)
  local plan, problems = way_back(journal)
  local changes, conflicts = M.prepare(journal.root, plan)
  local failures = write(journal, changes, true)
  if failures[1] then
    journal:leave()
  else
    journal:close()
  end
  return vim.list_extend(vim.list_extend(problems, conflicts), failures)
end

---@param workspace pivi.Workspace
---@param changes pivi.FileChange[] as `prepare` has just given them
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
