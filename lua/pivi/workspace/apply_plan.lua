-- Carries out a plan around what the user has changed: all of its files or none, under a journal.
local advance = require("pivi.workspace.checkpoints.advance")
local buffers = require("pivi.workspace.buffers")
local contents = require("pivi.workspace.content")
local disk = require("pivi.workspace.disk")
local journals = require("pivi.workspace.journal")
local paths = require("pivi.base.paths")
local put = require("pivi.workspace.put")
local save = require("pivi.workspace.save")
local saves = require("pivi.workspace.capture.saves")
local states = require("pivi.workspace.file_state")
local text = require("pivi.base.text")

local M = {}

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
---@param find fun(path: string): integer?
---@return pivi.FileChange change with no `to` yet
---@return string? problem
---@return boolean? is_behind its buffer has unsaved text, and the file has changed on disk too
local function look_at(path, find)
  if blocker_of(path) then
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
  local changes = {}
  for path, change in vim.spairs(by_path) do
    local blocker = change.to and blocker_of(path)
    local goes = by_path[blocker] and (by_path[blocker].to or { kind = "folder" }).kind == "folder"
    if blocker and not goes then
      problems[#problems + 1] = ("%s is in the way of %s"):format(M.name(root, blocker), M.name(root, path))
    else
      changes[#changes + 1] = change
    end
  end
  return changes, problems
end

---@param root string
---@param changes pivi.FileChange[] by path
---@param keep_going? boolean past a file that fails
---@return string[] problems
local function write(root, changes, keep_going)
  local problems = {}
  local function none()
    return false
  end
  saves.not_by_user(none, function()
    -- What is in a folder goes before the folder does, and comes after it.
    for _, pass in ipairs({ { put.clear, vim.iter(changes):rev() }, { put.make, vim.iter(changes) } }) do
      for change in pass[2] do
        local problem = (keep_going or not problems[1]) and pass[1](change)
        problems[#problems + 1] = problem and ("%s %s"):format(M.name(root, change.path), problem) or nil
      end
    end
    vim.tbl_map(put.finish, changes)
  end)
  return problems
end

---A write in place that was cut off leaves the start of one version, and then nothing or the rest of the other.
---@param bytes string
---@param new string
---@param old string
---@return boolean
local function is_torn(bytes, new, old)
  local written = 0
  while written < #bytes and bytes:byte(written + 1) == new:byte(written + 1) do
    written = written + 1
  end
  return written == #bytes or #bytes == #old and bytes:sub(written + 1) == old:sub(written + 1)
end

---@param change pivi.FileChange that was begun, at most
---@param cut_off boolean its writer was stopped at any point
---@return pivi.FileSteps
local function way_back(change, cut_off)
  local step = { from = change.to, to = change.from }
  local present = not blocker_of(change.path) and states.read(change.path) or nil
  local old = change.stored and change.stored.bytes or ""
  local new = change.to and change.to.bytes or ""
  if states.same_bytes(present, change.stored) then
    -- Its buffer may still have the unsaved text, or else has lost it with its editor.
    step = {
      from = present and change.to and vim.tbl_extend("keep", { mode = change.to.mode }, present),
      to = change.stored,
    }
  elseif cut_off and (not present or is_torn(present.bytes, new, old) or is_torn(present.bytes, old, new)) then
    step.from = present
  end
  return { path = change.path, steps = { step } }
end

---@param journal pivi.Journal
---@return string[] problems one for each file that stays as the journal's work left it
function M.take_back(journal)
  local plan = vim.tbl_map(function(change)
    return way_back(change, not journal.written)
  end, journal.changes)
  local changes, problems = M.prepare(journal.root, plan)
  -- From here on a file may be cut off again.
  journal:mark(false)
  local failures = write(journal.root, changes, true)
  if failures[1] then
    journal:leave()
  else
    journal:close()
  end
  return vim.list_extend(problems, failures)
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
  problem = write(workspace.root, changes)[1]
  if problem then
    return nil, problem, M.take_back(journal)
  end
  journal:mark(true)
  return journal
end

---Like `begin`, for files that go without the conversation.
---@param workspace pivi.Workspace
---@param changes pivi.FileChange[]
---@return string? problem
function M.run(workspace, changes)
  local journal, problem = M.begin(workspace, changes)
  if journal then
    journal:close()
  end
  return problem
end

return M
