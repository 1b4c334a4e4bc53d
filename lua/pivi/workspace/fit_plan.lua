-- Works out what a plan means for each file as it is now, around what the user has changed. It changes nothing.
local advance = require("pivi.workspace.checkpoints.advance")
local buffers = require("pivi.workspace.buffers")
local contents = require("pivi.workspace.content")
local disk = require("pivi.workspace.disk")
local moves = require("pivi.workspace.moves")
local paths = require("pivi.base.paths")
local put = require("pivi.workspace.put")
local save = require("pivi.workspace.save")
local states = require("pivi.workspace.file_state")

local M = {}

---@class pivi.FileChange: pivi.Step `from` has the user's unsaved text
---@field path string
---@field stored? pivi.FileState what is on the disk
---@field buf? integer whose text is `from`
---@field unshare? boolean it must stop being a hard link
---@field move? pivi.BufferMove its file goes to another path, and so does its buffer, whose text stays out of this change

---@param path string
---@param find fun(path: string): integer?
---@return pivi.FileChange change with no `to` yet
---@return string? problem
---@return boolean? is_behind its buffer has unsaved text, and the file has changed on disk too
local function look_at(path, find)
  if paths.blocker(path) and vim.uv.fs_lstat(path) then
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
  if change.stored and change.stored.kind == "folder" and change.to and change.to.kind == "file" then
    -- The file's buffer was emptied when a folder took its place.
    local buf = find(file.path)
    change.buf = buf and not vim.bo[buf].modified and buf or nil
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

---Work that went past a buffer, because its file had changed on disk too, is taken back past it as well.
---@param plan pivi.FileSteps[] that takes pivi's own work back
---@return table<integer, true> # those buffers, where the file is still as the work left it
function M.passed_by(plan)
  local passed = {}
  local find = buffers.finder()
  for _, file in ipairs(plan) do
    if #file.steps == 1 and find(file.path) then
      local change, _, is_behind = look_at(file.path, find)
      if is_behind and states.same_bytes(change.stored, file.steps[1].from) then
        passed[change.buf] = true
      end
    end
  end
  return passed
end

---@param root string
---@param plan pivi.FileSteps[]
---@param stranded? table<integer, true> buffers whose text is to stay out of it
---@return pivi.FileChange[] changes of the files that have no problem, by path
---@return string[] problems
function M.changes(root, plan, stranded)
  local moving = moves.of_plan(plan)
  local find_any = buffers.finder()
  local function find(path)
    local buf = find_any(path)
    return not (moving[path] or (stranded or {})[buf]) and buf or nil
  end
  local by_path = {}
  local problems = {}
  for _, file in ipairs(plan) do
    local change, problem = change_for(file, find)
    if change and not problem then
      change.move = moving[file.path]
      by_path[file.path] = change
    end
    problems[#problems + 1] = problem and paths.label(root, file.path) .. problem
  end
  for path, change in vim.spairs(by_path) do
    local blocker = change.to and paths.blocker(path)
    local goes = by_path[blocker] and (by_path[blocker].to or { kind = "folder" }).kind == "folder"
    if blocker and not goes then
      problems[#problems + 1] = ("%s is in the way of %s"):format(paths.label(root, blocker), paths.label(root, path))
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

return M
